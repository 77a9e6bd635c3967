// Follows a runtime that has the OpenMP tools interface, such as LLVM's or Intel's.
// The types and numbers are those of the OpenMP 5.0 specification; GCC ships no header for them.
#include "hpcrun/callpath/openmp/mutex_observer.h"
#include "hpcrun/callpath/openmp/team.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

enum { ON_PARALLEL_BEGIN = 3, ON_PARALLEL_END = 4, ON_IMPLICIT_TASK = 7, ON_SYNC_REGION_WAIT = 16 };
enum { ON_MUTEX_RELEASED = 17, ON_MUTEX_ACQUIRE = 26, ON_MUTEX_ACQUIRED = 27, ON_NEST_LOCK = 28 };
enum { MUTEX_TEST_LOCK = 2, MUTEX_TEST_NEST_LOCK = 4, MUTEX_ORDERED = 7 };
enum { SCOPE_BEGIN = 1 };
enum { SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6 }; // every other kind is a barrier

// What the runtime keeps for us with each region and task.
union tool_data {
    struct wait wait;
    void *pointer;
};

typedef void (*any_function)(void);
typedef any_function function_lookup(const char *name);

struct tool {
    int (*initialize)(function_lookup *lookup, int device, union tool_data *data);
    void (*finalize)(union tool_data *data);
    union tool_data data;
};

static THREAD_LOCAL struct wait before_mutex;

// Older versions of LLVM's runtime report a test of a lock as a wait, so it is known by its caller.
static struct code_range {
    uintptr_t start, size;
} test_functions[2];

static struct code_range find_function(const char *name)
{
    void *start = dlsym(RTLD_DEFAULT, name);
    const Elf64_Sym *symbol = NULL;
    if (!start || !dladdr1(start, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT))
        dlerror();
    return (struct code_range){(uintptr_t)start, symbol ? symbol->st_size : 0};
}

static bool is_test(int kind, uintptr_t caller)
{
    return kind == MUTEX_TEST_LOCK || kind == MUTEX_TEST_NEST_LOCK ||
           caller - test_functions[0].start < test_functions[0].size ||
           caller - test_functions[1].start < test_functions[1].size;
}

static bool is_observed(int kind)
{
    return mutex_observer && kind != MUTEX_ORDERED;
}

// Each callback leaves out the arguments after the last that it uses.
// No callback follows a test of a lock that fails, so the other callbacks end that wait too.
static void end_mutex_wait(void)
{
    if (membership.wait.kind == WAIT_MUTEX)
        team_set_waiting(before_mutex);
}

static void on_mutex_acquire(int kind, unsigned hint, unsigned implementation, const void *lock)
{
    (void)hint, (void)implementation;
    end_mutex_wait();
    if (is_observed(kind) && !is_test(kind, (uintptr_t)__builtin_return_address(0)))
        mutex_observer->request(lock);
    before_mutex = team_set_waiting(WAIT_HERE(WAIT_MUTEX));
}

static void on_mutex_acquired(int kind, const void *lock, uintptr_t return_address)
{
    end_mutex_wait();
    if (is_observed(kind))
        mutex_observer->acquired(lock, (struct lock_call){return_address, 0});
}

static void on_mutex_released(int kind, const void *lock, uintptr_t return_address)
{
    if (!is_observed(kind))
        return;
    mutex_observer->releasing(lock, (struct lock_call){return_address, 0});
    mutex_observer->released();
}

static void on_parallel_begin(union tool_data *task, const void *frame, union tool_data *region)
{
    (void)task, (void)frame;
    end_mutex_wait();
    region->pointer = region_open();
}

static void on_parallel_end(union tool_data *region)
{
    region_close(region->pointer);
}

static void on_implicit_task(int scope, union tool_data *region)
{
    if (scope == SCOPE_BEGIN && region)
        region_join(region->pointer);
}

// A task that runs during a wait may wait itself, so each task keeps what held before.
static void on_wait(int kind, int scope, union tool_data *region, union tool_data *task)
{
    (void)region;
    end_mutex_wait();
    bool for_tasks = kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP;
    if (task && scope == SCOPE_BEGIN)
        task->wait = team_set_waiting(WAIT_HERE(for_tasks ? WAIT_TASKS : WAIT_BARRIER));
    else if (task)
        team_set_waiting(task->wait);
}

static int initialize(function_lookup *lookup, int device, union tool_data *data)
{
    (void)device, (void)data;
    int (*set_callback)(int, any_function) =
        (int (*)(int, any_function))lookup("ompt_set_callback");
    set_callback(ON_PARALLEL_BEGIN, (any_function)on_parallel_begin);
    set_callback(ON_PARALLEL_END, (any_function)on_parallel_end);
    set_callback(ON_IMPLICIT_TASK, (any_function)on_implicit_task);
    set_callback(ON_SYNC_REGION_WAIT, (any_function)on_wait);
    set_callback(ON_MUTEX_ACQUIRE, (any_function)on_mutex_acquire);
    set_callback(ON_MUTEX_ACQUIRED, (any_function)on_mutex_acquired);
    set_callback(ON_NEST_LOCK, end_mutex_wait);
    if (mutex_observer) {
        set_callback(ON_MUTEX_RELEASED, (any_function)on_mutex_released);
        test_functions[0] = find_function("__kmpc_test_lock");
        test_functions[1] = find_function("__kmpc_test_nest_lock");
    }
    has_tools_interface = true;
    return true;
}

static void finalize(union tool_data *data)
{
    (void)data;
}

// A runtime serves one tool, and the user's own comes first.
EXPORT struct tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static struct tool tool = {.initialize = initialize, .finalize = finalize};
    __typeof__(ompt_start_tool) *next = dlsym(RTLD_NEXT, "ompt_start_tool");
    if (!next)
        dlerror();
    struct tool *other = next ? next(version, runtime) : NULL;
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    return other || (libraries && *libraries) ? other : &tool;
}
