// Command queues. Each is made with profiling on, which a program that did not ask for it never
// sees.
#pragma once

#include "hpcrun/sources/gpu/plugins/opencl/layer.h"

// A device's clock has any origin, and may drift.
struct device_clock {
    _Atomic int64_t offset_ns; // to the host's
    _Atomic int64_t read_ns;   // when that was found; 0 before
};

struct queue_device {
    cl_device_id id;
    struct device_clock clock;
};

// The device of a queue, which lives for ever. NULL if the queue is invalid or there is no memory.
struct queue_device *queue_device(cl_command_queue queue);
