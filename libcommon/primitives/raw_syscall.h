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

// The header of a port defines raw_syscall(number, a, b, c, d, e, f).
#if defined(__x86_64__)
#include "libcommon/primitives/arch/x86_64.h"
#elif defined(__aarch64__)
#include "libcommon/primitives/arch/aarch64.h"
#else
#error "hpclite runs on x86-64 and AArch64"
#endif

// glibc's clone by its second name, which neither our wrapper nor a sanitizer's takes for a fork.
int __clone(int (*routine)(void *), void *stack, int flags, void *argument, ...);
// Likewise sigaction, for hpcrun's own handlers. A sanitizer would run them in its own time.
struct sigaction;
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);
