// Follows GCC's OpenMP runtime, which has no interface for tools, by standing in for the functions
// that open a region, wait or lock.
//
// They are exported under the runtime's symbol versions and not as defaults. So only code that was
// linked with a runtime binds to them; dlsym and weak references find what they would without us.
#include "hpcrun/callpath/openmp/gomp_runtime.h"
#include "hpcrun/callpath/openmp/mutex_observer.h"
#include "hpcrun/callpath/openmp/team.h"
#include "libcommon/primitives/hash.h"

#include <errno.h>

#define GOMP_VERSION(name, version) __asm__(".symver hpcrun_" #name "," #name "@" version);
GOMP_FUNCTIONS(GOMP_VERSION)

#define REAL(runtime, name) ((__typeof__(hpcrun_##name) *)(runtime)->functions[INDEX_OF_##name])

typedef void region_body(void *data);

struct launch {
    uintptr_t reductions; // GOMP_parallel_reductions reads the first word of the data
    region_body *body;
    void *data;
    const struct gomp_runtime *runtime;
    struct region *region;
    const struct gomp_runtime *outer_runtime;
    struct wait outer_wait;
};

// For a wait that ends a body: jumped to, it returns to us and not to its module.
static THREAD_LOCAL const struct gomp_runtime *current_runtime;

static const struct gomp_runtime *runtime_of(const void *code)
{
    int saved_errno = errno;
    const struct gomp_runtime *runtime = gomp_runtime_of(code, current_runtime);
    errno = saved_errno;
    return runtime;
}

// A region also starts with a barrier, where its opener waits for the team.
static struct launch begin_launch(region_body *body, void *data)
{
    return (struct launch){.body = body,
                           .data = data,
                           .runtime = runtime_of(body),
                           .region = region_open(),
                           .outer_runtime = current_runtime,
                           .outer_wait = team_set_waiting(WAIT_HERE(WAIT_BARRIER))};
}

static void end_launch(const struct launch *launch)
{
    region_close(launch->region);
    current_runtime = launch->outer_runtime;
    team_set_waiting(launch->outer_wait);
}

// What follows a body is the barrier that ends its region. The tasks that run there are called
// through several of the runtime's frames, so they lie deeper than this one.
static void run_body(void *argument)
{
    const struct launch *launch = argument;
    current_runtime = launch->runtime;
    team_set_waiting(NO_WAIT);
    region_join(launch->region);
    launch->body(launch->data);
    team_set_waiting(WAIT_HERE(WAIT_BARRIER));
}

#define LAUNCH(name, parameters, ...)                                                              \
    EXPORT void hpcrun_##name parameters                                                           \
    {                                                                                              \
        struct launch launch = begin_launch(body, data);                                           \
        REAL(launch.runtime, name)(run_body, &launch, threads, __VA_ARGS__);                       \
        end_launch(&launch);                                                                       \
    }
#define LAUNCH_LOOP(name)                                                                          \
    LAUNCH(name,                                                                                   \
           (region_body * body, void *data, unsigned threads, long start, long end, long step,     \
            long chunk, unsigned flags),                                                           \
           start, end, step, chunk, flags)
#define LAUNCH_RUNTIME_LOOP(name)                                                                  \
    LAUNCH(name,                                                                                   \
           (region_body * body, void *data, unsigned threads, long start, long end, long step,     \
            unsigned flags),                                                                       \
           start, end, step, flags)

LAUNCH(GOMP_parallel, (region_body * body, void *data, unsigned threads, unsigned flags), flags)
LAUNCH(GOMP_parallel_sections,
       (region_body * body, void *data, unsigned threads, unsigned count, unsigned flags), count,
       flags)
LAUNCH_LOOP(GOMP_parallel_loop_static)
LAUNCH_LOOP(GOMP_parallel_loop_dynamic)
LAUNCH_LOOP(GOMP_parallel_loop_guided)
LAUNCH_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
LAUNCH_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
LAUNCH_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
LAUNCH_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
LAUNCH_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

EXPORT unsigned hpcrun_GOMP_parallel_reductions(region_body *body, void *data, unsigned threads,
                                                unsigned flags)
{
    struct launch launch = begin_launch(body, data);
    launch.reductions = *(const uintptr_t *)data;
    unsigned team_size =
        REAL(launch.runtime, GOMP_parallel_reductions)(run_body, &launch, threads, flags);
    end_launch(&launch);
    return team_size;
}

static void stop_waiting(const struct wait *outer)
{
    team_set_waiting(*outer);
}

#define WAIT_WITH(kind, type, name, parameters, ...)                                               \
    EXPORT type hpcrun_##name parameters                                                           \
    {                                                                                              \
        const struct gomp_runtime *runtime = runtime_of(__builtin_return_address(0));              \
        __attribute__((cleanup(stop_waiting), unused)) struct wait outer =                         \
            team_set_waiting(WAIT_HERE(kind));                                                     \
        return REAL(runtime, name)(__VA_ARGS__);                                                   \
    }
#define WAIT(kind, type, name) WAIT_WITH(kind, type, name, (void), )
// The next iteration of an ordered loop waits for the turn of the last one.
#define NEXT_IN_ORDER(name) WAIT_WITH(WAIT_MUTEX, bool, name, (void *start, void *end), start, end)
// A taskloop waits for its tasks, unless it has no group.
enum { TASK_FLAG_NOGROUP = 1 << 11 };
#define TASKLOOP(name)                                                                             \
    WAIT_WITH(flags &TASK_FLAG_NOGROUP ? WAIT_NONE : WAIT_TASKS, void, name,                       \
              (void *body, void *data, void *copy, long size, long alignment, unsigned flags,      \
               unsigned long count, int priority, long start, long end, long step),                \
              body, data, copy, size, alignment, flags, count, priority, start, end, step)
// It takes a number for each loop of the nest. Both ports pass those like fixed arguments, and
// Fortran's limit of 15 dimensions is taken as the deepest nest.
#define DOACROSS(name)                                                                             \
    WAIT_WITH(WAIT_MUTEX, void, name,                                                              \
              (long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,     \
               long k, long l, long m, long n, long o),                                            \
              a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)

WAIT(WAIT_BARRIER, void, GOMP_barrier)
WAIT(WAIT_BARRIER, void, GOMP_loop_end)
WAIT(WAIT_BARRIER, void, GOMP_sections_end)
WAIT(WAIT_BARRIER, bool, GOMP_barrier_cancel)
WAIT(WAIT_BARRIER, bool, GOMP_loop_end_cancel)
WAIT(WAIT_BARRIER, bool, GOMP_sections_end_cancel)
WAIT(WAIT_BARRIER, void *, GOMP_single_copy_start)
WAIT(WAIT_TASKS, void, GOMP_taskwait)
WAIT(WAIT_TASKS, void, GOMP_taskgroup_end)
WAIT_WITH(WAIT_TASKS, void, GOMP_taskwait_depend, (void *list), list)
TASKLOOP(GOMP_taskloop)
TASKLOOP(GOMP_taskloop_ull)
WAIT(WAIT_MUTEX, void, GOMP_ordered_start)
NEXT_IN_ORDER(GOMP_loop_ordered_static_next)
NEXT_IN_ORDER(GOMP_loop_ordered_dynamic_next)
NEXT_IN_ORDER(GOMP_loop_ordered_guided_next)
NEXT_IN_ORDER(GOMP_loop_ordered_runtime_next)
NEXT_IN_ORDER(GOMP_loop_ull_ordered_static_next)
NEXT_IN_ORDER(GOMP_loop_ull_ordered_dynamic_next)
NEXT_IN_ORDER(GOMP_loop_ull_ordered_guided_next)
NEXT_IN_ORDER(GOMP_loop_ull_ordered_runtime_next)
DOACROSS(GOMP_doacross_wait)
DOACROSS(GOMP_doacross_ull_wait)

// A release often ends a function, which then jumps to it and leaves no trace of its module. It has
// to reach the runtime that gave the lock.
enum { REMEMBERED_LOCKS = 8 };
static THREAD_LOCAL struct taken_lock {
    const void *lock;
    const struct gomp_runtime *runtime;
} taken_locks[REMEMBERED_LOCKS];

static struct taken_lock *taken_slot(const void *lock)
{
    return &taken_locks[hash_mix(0, (uintptr_t)lock) % REMEMBERED_LOCKS];
}

static const struct mutex_observer *observer(void)
{
    return has_tools_interface ? NULL : mutex_observer;
}

static void note_taken(const void *lock, const struct gomp_runtime *runtime, struct lock_call call)
{
    *taken_slot(lock) = (struct taken_lock){lock, runtime};
    if (observer())
        observer()->acquired(lock, call);
}

#define LOCK_WITH(take, give, address, parameters, ...)                                            \
    EXPORT void hpcrun_##take parameters                                                           \
    {                                                                                              \
        const struct gomp_runtime *runtime = runtime_of(__builtin_return_address(0));              \
        if (observer())                                                                            \
            observer()->request(address);                                                          \
        struct wait outer = team_set_waiting(WAIT_HERE(WAIT_MUTEX));                               \
        REAL(runtime, take)(__VA_ARGS__);                                                          \
        team_set_waiting(outer);                                                                   \
        note_taken(address, runtime, LOCK_CALL_HERE);                                              \
    }                                                                                              \
    EXPORT void hpcrun_##give parameters                                                           \
    {                                                                                              \
        const struct taken_lock *taken = taken_slot(address);                                      \
        const struct gomp_runtime *runtime =                                                       \
            taken->lock == (address) ? taken->runtime : runtime_of(__builtin_return_address(0));   \
        if (observer())                                                                            \
            observer()->releasing(address, LOCK_CALL_HERE);                                        \
        REAL(runtime, give)(__VA_ARGS__);                                                          \
        if (observer())                                                                            \
            observer()->released();                                                                \
    }
#define LOCK(take, give) LOCK_WITH(take, give, lock, (void *lock), lock)
#define TEST(name)                                                                                 \
    EXPORT int hpcrun_##name(void *lock)                                                           \
    {                                                                                              \
        const struct gomp_runtime *runtime = runtime_of(__builtin_return_address(0));              \
        int result = REAL(runtime, name)(lock);                                                    \
        if (result)                                                                                \
            note_taken(lock, runtime, LOCK_CALL_HERE);                                             \
        return result;                                                                             \
    }

LOCK_WITH(GOMP_critical_start, GOMP_critical_end, &unnamed_mutexes[MUTEX_CRITICAL], (void), )
LOCK_WITH(GOMP_atomic_start, GOMP_atomic_end, &unnamed_mutexes[MUTEX_ATOMIC], (void), )
LOCK(GOMP_critical_name_start, GOMP_critical_name_end)
LOCK(omp_set_lock, omp_unset_lock)
LOCK(omp_set_lock_, omp_unset_lock_)
LOCK(omp_set_nest_lock, omp_unset_nest_lock)
LOCK(omp_set_nest_lock_, omp_unset_nest_lock_)
TEST(omp_test_lock)
TEST(omp_test_lock_)
TEST(omp_test_nest_lock)
TEST(omp_test_nest_lock_)
