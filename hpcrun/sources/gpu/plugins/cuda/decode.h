// What CUPTI's names and records mean. Nothing here calls CUPTI or the core.
#pragma once

#include "hpcrun/sources/gpu/gpu.h"

#include <cupti_activity.h>

struct cuda_call {
    bool issues, waits;
    bool destroys; // a context, whose records should be taken first
    uint8_t wait;  // enum gpu_wait
};

// By name, such as "cudaMemcpyAsync_ptsz_v7000", so that the calls of a newer CUDA are known too.
struct cuda_call decode_call(const char *name);

struct cuda_record {
    enum { RECORD_OTHER, RECORD_OPERATION, RECORD_DEVICE } type;
    struct gpu_operation operation; // without origin and kernel; of a device, only that
    uint32_t correlation;
    uint32_t device_id; // see hpcrun_gpu_name_device
    const char *name;   // of a kernel or device; may be NULL
};

// Reads only the fields that CUDA 12 and 13 have in the same places.
struct cuda_record decode_record(const CUpti_Activity *activity);
