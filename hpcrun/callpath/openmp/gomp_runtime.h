// Finds the functions of the GCC OpenMP runtime that a module is linked with. RTLD_NEXT is not
// enough: a plug-in's runtime is private to it, and Python packages each bring one of their own.
#pragma once

// X(name, version) for each function that gomp.c stands in for.
#define GOMP_FUNCTIONS(X)                                                                          \
    X(GOMP_parallel, "GOMP_4.0")                                                                   \
    X(GOMP_parallel_sections, "GOMP_4.0")                                                          \
    X(GOMP_parallel_reductions, "GOMP_5.0")                                                        \
    X(GOMP_parallel_loop_static, "GOMP_4.0")                                                       \
    X(GOMP_parallel_loop_dynamic, "GOMP_4.0")                                                      \
    X(GOMP_parallel_loop_guided, "GOMP_4.0")                                                       \
    X(GOMP_parallel_loop_runtime, "GOMP_4.0")                                                      \
    X(GOMP_parallel_loop_nonmonotonic_dynamic, "GOMP_4.5")                                         \
    X(GOMP_parallel_loop_nonmonotonic_guided, "GOMP_4.5")                                          \
    X(GOMP_parallel_loop_nonmonotonic_runtime, "GOMP_5.0")                                         \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime, "GOMP_5.0")                                   \
    X(GOMP_barrier, "GOMP_1.0")                                                                    \
    X(GOMP_barrier_cancel, "GOMP_4.0")                                                             \
    X(GOMP_loop_end, "GOMP_1.0")                                                                   \
    X(GOMP_loop_end_cancel, "GOMP_4.0")                                                            \
    X(GOMP_sections_end, "GOMP_1.0")                                                               \
    X(GOMP_sections_end_cancel, "GOMP_4.0")                                                        \
    X(GOMP_single_copy_start, "GOMP_1.0")                                                          \
    X(GOMP_taskwait, "GOMP_2.0")                                                                   \
    X(GOMP_taskgroup_end, "GOMP_4.0")                                                              \
    X(GOMP_taskwait_depend, "GOMP_5.0")                                                            \
    X(GOMP_doacross_wait, "GOMP_4.5")                                                              \
    X(GOMP_doacross_ull_wait, "GOMP_4.5")                                                          \
    X(GOMP_taskloop, "GOMP_4.5")                                                                   \
    X(GOMP_taskloop_ull, "GOMP_4.5")                                                               \
    X(GOMP_critical_start, "GOMP_1.0")                                                             \
    X(GOMP_critical_name_start, "GOMP_1.0")                                                        \
    X(GOMP_atomic_start, "GOMP_1.0")                                                               \
    X(GOMP_critical_end, "GOMP_1.0")                                                               \
    X(GOMP_critical_name_end, "GOMP_1.0")                                                          \
    X(GOMP_atomic_end, "GOMP_1.0")                                                                 \
    X(GOMP_ordered_start, "GOMP_1.0")                                                              \
    X(GOMP_loop_ordered_static_next, "GOMP_1.0")                                                   \
    X(GOMP_loop_ordered_dynamic_next, "GOMP_1.0")                                                  \
    X(GOMP_loop_ordered_guided_next, "GOMP_1.0")                                                   \
    X(GOMP_loop_ordered_runtime_next, "GOMP_1.0")                                                  \
    X(GOMP_loop_ull_ordered_static_next, "GOMP_2.0")                                               \
    X(GOMP_loop_ull_ordered_dynamic_next, "GOMP_2.0")                                              \
    X(GOMP_loop_ull_ordered_guided_next, "GOMP_2.0")                                               \
    X(GOMP_loop_ull_ordered_runtime_next, "GOMP_2.0")                                              \
    X(omp_set_lock, "OMP_3.0")                                                                     \
    X(omp_set_lock_, "OMP_3.0")                                                                    \
    X(omp_set_nest_lock, "OMP_3.0")                                                                \
    X(omp_set_nest_lock_, "OMP_3.0")                                                               \
    X(omp_unset_lock, "OMP_3.0")                                                                   \
    X(omp_unset_lock_, "OMP_3.0")                                                                  \
    X(omp_unset_nest_lock, "OMP_3.0")                                                              \
    X(omp_unset_nest_lock_, "OMP_3.0")                                                             \
    X(omp_test_lock, "OMP_3.0")                                                                    \
    X(omp_test_lock_, "OMP_3.0")                                                                   \
    X(omp_test_nest_lock, "OMP_3.0")                                                               \
    X(omp_test_nest_lock_, "OMP_3.0")

#define GOMP_INDEX(name, version) INDEX_OF_##name,
enum { GOMP_FUNCTIONS(GOMP_INDEX) GOMP_FUNCTION_COUNT };

struct gomp_runtime {
    void *functions[GOMP_FUNCTION_COUNT];
};

// The runtime of the module that holds `code`. A module that has none gets `otherwise`, or if that
// is NULL any that is loaded. The result is never freed.
const struct gomp_runtime *gomp_runtime_of(const void *code, const struct gomp_runtime *otherwise);
