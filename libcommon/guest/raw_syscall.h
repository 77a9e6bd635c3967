// System calls that bypass libc: they touch neither errno nor a wrapper that another library has
// interposed, and are no cancellation points.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

// RAW_SYSCALL(openat, AT_FDCWD, path, O_RDONLY) gives the result, or the error number negated.
#define RAW_SYSCALL(...) RAW_SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define RAW_SYSCALL_PADDED(name, a, b, c, d, e, f, ...)                                            \
    raw_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

// For calls such as mmap, whose good results can look negative.
static inline bool raw_failed(long result)
{
    return (unsigned long)result >= -4095UL;
}

static inline long raw_syscall(long number, long a, long b, long c, long d, long e, long f)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#else
#error "hpclite runs on x86-64 and AArch64"
#endif
}

// glibc's clone by its second name, which neither our wrapper nor a sanitizer's takes for a fork.
int __clone(int (*routine)(void *), void *stack, int flags, void *argument, ...);
