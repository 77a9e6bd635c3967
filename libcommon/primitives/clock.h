// Signal-safe.
#pragma once

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

enum { NS_PER_US = 1000, NS_PER_MS = 1000 * 1000, NS_PER_SECOND = 1000 * 1000 * 1000 };

static inline int64_t timespec_to_ns(const struct timespec *time)
{
    return time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

static inline int64_t usage_cpu_ns(const struct rusage *usage)
{
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * NS_PER_SECOND +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * NS_PER_US;
}

static inline struct timespec timespec_from_ns(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

// 0 if the clock cannot be read.
static inline int64_t clock_read_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return timespec_to_ns(&time);
}

// The clock of all times in a measurement.
static inline int64_t clock_now_ns(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}
