// Follows GCC's OpenMP runtime, which has no interface for tools, by standing in for the functions
// that open a region or wait at a barrier.
//
// They are exported under the runtime's symbol versions and not as defaults. So only code that was
// linked with a runtime binds to them; dlsym and weak references find what they would without us.
#include "hpcrun/openmp/gomp_runtime.h"
#include "hpcrun/openmp/team.h"

#include <errno.h>

#define GOMP_VERSION(name, version)                                                                \
    __asm__(".symver hpcrun_GOMP_" #name ",GOMP_" #name "@GOMP_" version);
GOMP_FUNCTIONS(GOMP_VERSION)

#define REAL(runtime, name)                                                                        \
    ((__typeof__(hpcrun_GOMP_##name) *)(runtime)->functions[GOMP_INDEX_##name])

typedef void region_body(void *data);

struct launch {
    uintptr_t reductions; // GOMP_parallel_reductions reads the first word of the data
    region_body *body;
    void *data;
    const struct gomp_runtime *runtime;
    struct region *region;
    const struct gomp_runtime *outer_runtime;
    uintptr_t outer_waiting_sp;
};

// For a barrier that ends a body: jumped to, it returns to us and not to its module.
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
                           .outer_waiting_sp =
                               team_set_waiting((uintptr_t)__builtin_frame_address(0))};
}

static void end_launch(const struct launch *launch)
{
    region_close(launch->region);
    current_runtime = launch->outer_runtime;
    team_set_waiting(launch->outer_waiting_sp);
}

// What follows a body is the barrier that ends its region. The tasks that run there are called
// through several of the runtime's frames, so they lie deeper than this one.
static void run_body(void *argument)
{
    const struct launch *launch = argument;
    current_runtime = launch->runtime;
    team_set_waiting(0);
    region_join(launch->region);
    launch->body(launch->data);
    team_set_waiting((uintptr_t)__builtin_frame_address(0));
}

#define LAUNCH(name, parameters, ...)                                                              \
    EXPORT void hpcrun_GOMP_##name parameters                                                      \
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

LAUNCH(parallel, (region_body * body, void *data, unsigned threads, unsigned flags), flags)
LAUNCH(parallel_sections,
       (region_body * body, void *data, unsigned threads, unsigned count, unsigned flags), count,
       flags)
LAUNCH_LOOP(parallel_loop_static)
LAUNCH_LOOP(parallel_loop_dynamic)
LAUNCH_LOOP(parallel_loop_guided)
LAUNCH_LOOP(parallel_loop_nonmonotonic_dynamic)
LAUNCH_LOOP(parallel_loop_nonmonotonic_guided)
LAUNCH_RUNTIME_LOOP(parallel_loop_runtime)
LAUNCH_RUNTIME_LOOP(parallel_loop_nonmonotonic_runtime)
LAUNCH_RUNTIME_LOOP(parallel_loop_maybe_nonmonotonic_runtime)

EXPORT unsigned hpcrun_GOMP_parallel_reductions(region_body *body, void *data, unsigned threads,
                                                unsigned flags)
{
    struct launch launch = begin_launch(body, data);
    launch.reductions = *(const uintptr_t *)data;
    unsigned team_size =
        REAL(launch.runtime, parallel_reductions)(run_body, &launch, threads, flags);
    end_launch(&launch);
    return team_size;
}

static void stop_waiting(const uintptr_t *outer_waiting_sp)
{
    team_set_waiting(*outer_waiting_sp);
}

#define BARRIER(type, name)                                                                        \
    EXPORT type hpcrun_GOMP_##name(void)                                                           \
    {                                                                                              \
        const struct gomp_runtime *runtime = runtime_of(__builtin_return_address(0));              \
        __attribute__((cleanup(stop_waiting), unused)) uintptr_t outer =                           \
            team_set_waiting((uintptr_t)&outer);                                                   \
        return REAL(runtime, name)();                                                              \
    }

BARRIER(void, barrier)
BARRIER(void, loop_end)
BARRIER(void, sections_end)
BARRIER(bool, barrier_cancel)
BARRIER(bool, loop_end_cancel)
BARRIER(bool, sections_end_cancel)
