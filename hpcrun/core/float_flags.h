// The floating-point exceptions that have been raised, which a program may test. <fenv.h> would
// bring in libm.
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

static inline uint64_t float_flags_get(void)
{
    return _mm_getcsr();
}

static inline void float_flags_set(uint64_t flags)
{
    _mm_setcsr(flags);
}
#elif defined(__aarch64__)
static inline uint64_t float_flags_get(void)
{
    uint64_t flags;
    __asm__ volatile("mrs %0, fpsr" : "=r"(flags) : : "memory");
    return flags;
}

static inline void float_flags_set(uint64_t flags)
{
    __asm__ volatile("msr fpsr, %0" : : "r"(flags) : "memory");
}
#endif
