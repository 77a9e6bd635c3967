// The widest vectors that the processor and the kernel allow.
// Signal-safe.
#pragma once

#include "libcommon/primitives/raw_syscall.h"

#if defined(__x86_64__)
#include <cpuid.h>

static inline unsigned vector_width_bits(void)
{
    enum { AVX_STATE = 0x04, AVX512_STATE = 0xe0 };
    unsigned eax, ebx, ecx, edx, state = 0;
    __cpuid(1, eax, ebx, ecx, edx);
    if (ecx & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(state), "=d"(edx) : "c"(0));
    return state & AVX512_STATE ? 512 : state & AVX_STATE ? 256 : 128;
}
#else
#include <linux/prctl.h>

static inline unsigned vector_width_bits(void)
{
    long length = RAW_SYSCALL(prctl, PR_SVE_GET_VL);
    return length > 0 ? 8 * (length & PR_SVE_VL_LEN_MASK) : 128;
}
#endif
