// GPU work, whatever the runtime. A runtime loads its plug-in itself, and only when the program
// uses it. The plug-in tells the core who issued an operation, and later when the device ran it.
// Any thread may call these, but no signal handler. They keep errno.
#pragma once

#include "hpcrun/callpath/interface/call_path.h"
#include "hpcrun/state/next_function.h"

// A plug-in's first call. It returns whether this process is measured with that event, and protects
// the plug-in's imports from the program's replacements, like a preload's.
EXPORT bool hpcrun_gpu_attach(const char *event);
// Prints one line, "hpcrun: warning: " and the strings up to NULL.
EXPORT void hpcrun_gpu_warn(const char *const *parts);

// The call path that issued an operation. Zeroed, it is unknown.
struct gpu_origin {
    const struct cct *tree;
    uint32_t node; // CCT_NONE if the operation is not to be recorded
};

// A tool library, such as CUPTI, has frames of its own above the plug-in's, which are left out.
enum gpu_caller { GPU_CALLED_BY_PROGRAM, GPU_CALLED_BY_TOOL };
EXPORT struct gpu_origin hpcrun_gpu_origin_at(const struct registers *registers,
                                              enum gpu_caller caller);

// The path that called into the plug-in, with the thread's open ranges below it.
__attribute__((always_inline)) static inline struct gpu_origin
gpu_origin_of_caller(enum gpu_caller caller)
{
    struct registers here = registers_here();
    return hpcrun_gpu_origin_at(&here, caller);
}

// A frame for a kernel's or a range's name, which is copied. 0 once there are too many.
enum gpu_name_kind { GPU_NAME_KERNEL, GPU_NAME_RANGE };
EXPORT uint32_t hpcrun_gpu_frame(const char *name, enum gpu_name_kind kind);

// The calling thread's ranges. Each returns the depth of that range, from 0, or -1 without one.
EXPORT int hpcrun_gpu_range_push(uint32_t frame);
EXPORT int hpcrun_gpu_range_pop(void);

enum gpu_wait {
    GPU_WAIT_EVENT,
    GPU_WAIT_STREAM,
    GPU_WAIT_DEVICE,
    GPU_WAIT_IMPLIED, // as by a blocking copy; it is no synchronisation of its own
};

// Around a call that waits for a device. Samples meanwhile go to <gpu sync> below `origin`, which
// is the calling thread's.
EXPORT void hpcrun_gpu_wait_begin(struct gpu_origin origin);
EXPORT void hpcrun_gpu_wait_end(enum gpu_wait wait);

// With the part of its metric's name that tells it. H is the host, D a device and A an array or
// image there.
#define GPU_COPY_KINDS(X)                                                                          \
    X(UNK) X(H2D) X(D2H) X(H2A) X(A2H) X(A2A) X(A2D) X(D2A) X(D2D) X(H2H) X(P2P)
// The kind of memory: unknown, pageable, pinned, device, array, managed, and the static ones.
#define GPU_SET_KINDS(X) X(UNK) X(PAG) X(PIN) X(DEV) X(ARY) X(MAN) X(DST) X(MST)

#define GPU_COPY_KIND(name) GPU_COPY_##name,
#define GPU_SET_KIND(name) GPU_SET_##name,
enum gpu_kind {
    GPU_COPY_KINDS(GPU_COPY_KIND) GPU_SET_KINDS(GPU_SET_KIND) GPU_KERNEL,
    GPU_MIGRATION, // of memory that is mapped or shared: the runtime decides what moves
};

struct gpu_operation {
    struct gpu_origin origin;
    uint64_t device, stream; // any numbers that tell them apart in the process
    enum gpu_kind kind;
    uint32_t kernel; // from hpcrun_gpu_frame
    uint64_t bytes;
    int64_t start_ns, end_ns; // on CLOCK_MONOTONIC
};

// Devices, and each one's streams, are numbered in the order in which the core hears of them.
// `id` tells the devices of a host apart, the same in every process.
EXPORT void hpcrun_gpu_name_device(uint64_t device, const char *name, uint32_t id);
EXPORT void hpcrun_gpu_add_stream(uint64_t device, uint64_t stream);

// Operations may come late and in any order.
EXPORT void hpcrun_gpu_record(const struct gpu_operation *operation);
// Counts operations that cannot be recorded.
EXPORT void hpcrun_gpu_drop(uint64_t count);
