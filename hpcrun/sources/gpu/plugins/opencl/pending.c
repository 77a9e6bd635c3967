#ifdef HAVE_OPENCL

#include "hpcrun/sources/gpu/plugins/opencl/pending.h"

#include "hpcrun/sources/gpu/plugins/opencl/queues.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/masked_lock.h"

#include <sys/param.h>
#include <unistd.h>

enum {
    PENDING_MAX = 1 << 18,
    DRIFT_DIVISOR = 5000, // a device's clock may gain 200 parts in a million
    EXIT_PATIENCE_MS = 100,
};

struct pending {
    struct gpu_operation operation;
    struct device_clock *clock;
    int64_t issued_ns;
    struct pending *next_free;
};

static struct {
    struct plain_lock lock;
    struct pending *free;
    uint64_t made, taken;
    struct arena arena;
    pid_t pid;
} pool;

// Callbacks run beside the issuing threads, so they share neither a lock nor a cache line.
static struct {
    _Alignas(64) struct pending *_Atomic list;
    _Atomic uint64_t count;
} returned;

static struct pending *pool_take(void)
{
    plain_lock_take(&pool.lock);
    struct pending *pending = pool.free ?: atomic_exchange(&returned.list, NULL);
    if (!pending && pool.made < PENDING_MAX)
        pool.made += !!(pending = arena_allocate(&pool.arena, sizeof *pending));
    if (pending) {
        pool.free = pending->next_free;
        pool.taken++;
    }
    plain_lock_release(&pool.lock);
    return pending;
}

static void pool_return(struct pending *pending)
{
    pending->next_free = returned.list;
    while (!atomic_compare_exchange_weak(&returned.list, &pending->next_free, pending))
        continue;
    returned.count++;
}

// A command was queued after the host issued it, and ended before now. The tightest of the first
// bounds so far is the offset between the clocks.
static int64_t clock_offset(const struct pending *pending, int64_t queued_ns, int64_t end_ns)
{
    struct device_clock *clock = pending->clock;
    int64_t now_ns = clock_now_ns(), read_ns = clock->read_ns;
    int64_t offset_ns = pending->issued_ns - queued_ns;
    if (read_ns)
        offset_ns = MAX(offset_ns, clock->offset_ns - (now_ns - read_ns) / DRIFT_DIVISOR);
    offset_ns = MIN(offset_ns, now_ns - end_ns);
    atomic_store_explicit(&clock->offset_ns, offset_ns, memory_order_relaxed);
    atomic_store_explicit(&clock->read_ns, now_ns, memory_order_release);
    return offset_ns;
}

static bool read_time(cl_event event, cl_profiling_info which, int64_t *time_ns)
{
    return driver.clGetEventProfilingInfo(event, which, sizeof *time_ns, time_ns, NULL) ==
           CL_SUCCESS;
}

// Some drivers say CL_COMPLETE of a command that has failed.
static bool has_failed(cl_event event, cl_int status)
{
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status < 0;
}

static void CL_CALLBACK on_end(cl_event event, cl_int status, void *argument)
{
    struct pending *pending = argument;
    struct gpu_operation *operation = &pending->operation;
    int64_t queued_ns, start_ns, end_ns;
    if (status == CL_COMPLETE && read_time(event, CL_PROFILING_COMMAND_QUEUED, &queued_ns) &&
        read_time(event, CL_PROFILING_COMMAND_START, &start_ns) &&
        read_time(event, CL_PROFILING_COMMAND_END, &end_ns)) {
        int64_t offset_ns = clock_offset(pending, queued_ns, end_ns);
        operation->start_ns = start_ns + offset_ns;
        operation->end_ns = end_ns + offset_ns;
        hpcrun_gpu_record(operation);
    } else if (!has_failed(event, status)) {
        hpcrun_gpu_drop(1);
    }
    pool_return(pending);
}

void pending_add(const struct gpu_operation *operation, cl_command_queue queue, cl_event event,
                 int64_t issued_ns)
{
    struct queue_device *device = queue_device(queue);
    struct pending *pending = device ? pool_take() : NULL;
    if (pending) {
        *pending = (struct pending){*operation, &device->clock, .issued_ns = issued_ns};
        pending->operation.device = (uintptr_t)device->id;
        pending->operation.stream = (uintptr_t)queue;
        if (driver.clSetEventCallback(event, CL_COMPLETE, on_end, pending) == CL_SUCCESS)
            return;
        pool_return(pending);
    }
    hpcrun_gpu_drop(1);
}

__attribute__((constructor)) static void note_process(void)
{
    pool.pid = getpid();
}

// A driver may call back a little after the program's last wait has returned.
__attribute__((destructor)) static void await_callbacks(void)
{
    if (getpid() != pool.pid) // A forked child has no commands of its own.
        return;
    for (int ms = 0; ms < EXIT_PATIENCE_MS && returned.count < pool.taken; ms++)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
    hpcrun_gpu_drop(pool.taken - MIN(returned.count, pool.taken));
}

#endif
