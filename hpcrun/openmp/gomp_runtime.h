// Finds the functions of the GCC OpenMP runtime that a module is linked with. RTLD_NEXT is not
// enough: a plug-in's runtime is private to it, and Python packages each bring one of their own.
#pragma once

// X(name, version) for each function that gomp.c stands in for.
#define GOMP_FUNCTIONS(X)                                                                          \
    X(parallel, "4.0")                                                                             \
    X(parallel_sections, "4.0")                                                                    \
    X(parallel_reductions, "5.0")                                                                  \
    X(parallel_loop_static, "4.0")                                                                 \
    X(parallel_loop_dynamic, "4.0")                                                                \
    X(parallel_loop_guided, "4.0")                                                                 \
    X(parallel_loop_runtime, "4.0")                                                                \
    X(parallel_loop_nonmonotonic_dynamic, "4.5")                                                   \
    X(parallel_loop_nonmonotonic_guided, "4.5")                                                    \
    X(parallel_loop_nonmonotonic_runtime, "5.0")                                                   \
    X(parallel_loop_maybe_nonmonotonic_runtime, "5.0")                                             \
    X(barrier, "1.0")                                                                              \
    X(barrier_cancel, "4.0")                                                                       \
    X(loop_end, "1.0")                                                                             \
    X(loop_end_cancel, "4.0")                                                                      \
    X(sections_end, "1.0")                                                                         \
    X(sections_end_cancel, "4.0")

#define GOMP_INDEX(name, version) GOMP_INDEX_##name,
enum { GOMP_FUNCTIONS(GOMP_INDEX) GOMP_FUNCTION_COUNT };

struct gomp_runtime {
    void *functions[GOMP_FUNCTION_COUNT];
};

// The runtime of the module that holds `code`. A module that has none gets `otherwise`, or if that
// is NULL the one that was found last. The result is never freed.
const struct gomp_runtime *gomp_runtime_of(const void *code, const struct gomp_runtime *otherwise);
