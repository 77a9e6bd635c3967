// A kernel gets four arrays of SIDE by SIDE numbers, indexes below `n`, a length `n` that fits the
// first cache, and the side `m`. It writes only to `a` and `d`.
#pragma once

enum { LENGTH = 1024, SIDE = 512 };

#ifdef __cplusplus
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif

LINKAGE double opaque(double x);

#define KERNEL_WITH(name, qualifier)                                                               \
    LINKAGE void name(                                                                             \
        __attribute__((unused)) double *qualifier a, __attribute__((unused)) double *qualifier b,  \
        __attribute__((unused)) double *qualifier c, __attribute__((unused)) double *qualifier d,  \
        __attribute__((unused)) int *qualifier at, __attribute__((unused)) int n,                  \
        __attribute__((unused)) int m)
#define KERNEL(name) KERNEL_WITH(name, __restrict)
#define OVERLAPPING_KERNEL(name) KERNEL_WITH(name, )
