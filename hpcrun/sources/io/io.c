#include "hpcrun/sources/io/io.h"

#include "hpcrun/runtime/resident.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/io/file_names.h"
#include "hpcrun/sources/io/stdio_calls.h"
#include "libcommon/recording/recording.h"

#include <errno.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { IO_CALLS = IO_WRITE + 1, IO_TIME }; // metrics, after the bytes of the two directions

static uint32_t first_metric;
static bool counting;

static THREAD_LOCAL struct {
    FILE *stream;
    uint32_t node;
} last_read;

static void charge_call(struct thread *thread, struct call_path path, int64_t time_ns)
{
    double *values = profile_values(&thread->profile, path.node, first_metric + IO_CALLS, 2);
    sample_count(thread, path, first_metric + IO_CALLS);
    if (values) {
        values[0]++;
        values[1] += (double)time_ns * (1.0 / NS_PER_SECOND);
    }
}

static void charge_file(struct thread *thread, uint32_t node, const struct io_call *call,
                        int64_t time_ns)
{
    uint32_t file = call->file ?: file_of_call(thread, call->fd, call->path);
    if (call->kind == KEY_FILE_OPEN && call->path)
        file_remember(call->new_fd, file);
    struct keyed_amounts *amounts =
        profile_keyed_amounts(&thread->profile, node, (struct value_key){call->kind, file, 0});
    if (amounts) {
        amounts->count++;
        amounts->bytes += MAX(call->bytes, 0);
        amounts->time_ns += time_ns;
    }
    if (call->bytes > 0 && !call->is_counted)
        sample_add(thread, node, first_metric + (call->kind == KEY_FILE_READ ? IO_READ : IO_WRITE),
                   (double)call->bytes);
}

// One system call, whose time its files share. Inlined, to spare the walk a frame.
__attribute__((always_inline)) static inline void charge(const struct io_call *parts, int count)
{
    int64_t now_ns = clock_now_ns(), time_ns = now_ns - parts->start_ns;
    struct thread *thread = counting ? sample_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    struct call_path path = call_path_of_caller(thread);
    charge_call(thread, path, time_ns);
    for (int i = 0; i < count; i++)
        charge_file(thread, path.node, &parts[i], time_ns / count);
    resident_keep_fresh(thread, now_ns); // The run may have no samples.
    errno = saved_errno;
    sample_leave(thread);
}

void hpcrun_io_call(const struct io_call *call)
{
    if (call->kind == KEY_FILE_OPEN && call->new_fd >= 0)
        hpcrun_io_forget_range(call->new_fd, call->new_fd);
    charge(call, 1);
}

void hpcrun_io_copy(int64_t start_ns, int from, int to, ssize_t bytes)
{
    charge((struct io_call[]){{KEY_FILE_READ, start_ns, from, .bytes = bytes},
                              {KEY_FILE_WRITE, start_ns, to, .bytes = bytes}},
           2);
}

uint32_t hpcrun_io_forget(int fd)
{
    if (fd < 0)
        return 0;
    struct thread *thread = counting ? sample_enter() : NULL;
    uint32_t file = thread ? file_of_call(thread, fd, NULL) : 0;
    sample_leave(thread);
    hpcrun_io_forget_range(fd, fd);
    return file;
}

void hpcrun_io_count(enum io_direction direction, FILE *stream, size_t bytes)
{
    struct thread *thread = bytes && counting ? sample_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    if (!stream || fileno_unlocked(stream) >= 0) {
        struct call_path path = call_path_of_caller(thread);
        sample_charge(thread, path, first_metric + direction, (double)bytes);
        if (stream && direction == IO_READ)
            last_read.stream = stream, last_read.node = path.node;
    }
    errno = saved_errno;
    sample_leave(thread);
}

void hpcrun_io_unread(FILE *stream)
{
    struct thread *thread = stream == last_read.stream ? sample_enter() : NULL;
    if (!thread)
        return;
    sample_add(thread, last_read.node, first_metric + IO_READ, -1);
    last_read.stream = NULL;
    sample_leave(thread);
}

static bool process_start_io(const struct event_list *events)
{
    (void)events;
    struct metric_facts bytes = {SAMPLING_EXACT, .unit = UNIT_BYTES};
    first_metric =
        recording_add_metric("IO Bytes Read", "bytes read through descriptors and stdio", bytes);
    recording_add_metric("IO Bytes Written", "bytes written through descriptors and stdio", bytes);
    recording_add_metric("IO Calls", "system calls on files, those of stdio too",
                         (struct metric_facts){SAMPLING_EXACT, .unit = UNIT_COUNT});
    recording_add_metric(
        "IO Time (sec)", "wall time in those calls",
        (struct metric_facts){SAMPLING_EXACT, .unit = UNIT_SECONDS, .role = METRIC_IO_TIME});
    stdio_calls_follow();
    counting = true;
    return true;
}

static void after_fork(struct thread *inherited)
{
    (void)inherited;
    last_read.stream = NULL;
}

const struct source io_source = {.process_start = process_start_io, .after_fork = after_fork};
