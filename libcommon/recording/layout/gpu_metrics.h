// The names of the GPU metrics that reports read. They are HPCToolkit's, so its databases have them
// too.
#pragma once

#define GPU_TIME_METRIC "GPUOP (sec)"
#define GPU_KERNEL_TIME_METRIC "GKER (sec)"
#define GPU_KERNEL_COUNT_METRIC "GKER:COUNT"
#define GPU_COPY_TIME_METRIC "GXCOPY (sec)"
#define GPU_COPY_COUNT_METRIC "GXCOPY:COUNT"
// Then the direction and " (B)".
#define GPU_COPY_BYTES_PREFIX "GXCOPY:"

// What the logical functions of kernels and of ranges are listed under.
#define GPU_KERNEL_MODULE "gpu"
#define GPU_RANGE_MODULE "nvtx"
