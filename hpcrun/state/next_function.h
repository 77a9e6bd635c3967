// How a preload stands in for a function of the program's libraries, and reaches the real one.
#pragma once

#include <errno.h>
#include <stddef.h>

// Everything else is hidden. What the other preloads call in libhpcrun.so is named hpcrun_*.
#define EXPORT __attribute__((visibility("default")))
#define EXPORT_ALSO_AS(name, function)                                                             \
    EXPORT __typeof__(function)(name) __attribute__((alias(#function)))
// Any other model would allocate at a thread's first access.
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

struct next_function {
    void *address;
    const char *name, *old_version, *version;
};

// NEXT(poll)(fds, count, timeout) calls the definition that ours hides; it is NULL if there is
// none. In libhpcrun.so all are looked up at start-up, so that using one is signal-safe.
#define NEXT(function) NEXT_OF_VERSION(function, NULL, NULL)

// For a function that glibc has changed: before 2.36, dlsym finds its old version.
#define NEXT_OF_VERSION(function, old_version, version)                                            \
    ({                                                                                             \
        static struct next_function next __attribute__((section("hpcrun_next"), used)) = {         \
            NULL, #function, old_version, version};                                                \
        (__typeof__(function) *)(next.address ? next.address : next_function_find(&next));         \
    })

// For a function that older C libraries lack, and that a program may yet find here.
#define NEXT_IF_ANY(function, ...)                                                                 \
    (NEXT(function) ? NEXT(function)(__VA_ARGS__) : (errno = ENOSYS, -1))

void *next_function_find(struct next_function *next);
void next_functions_find_all(void);
