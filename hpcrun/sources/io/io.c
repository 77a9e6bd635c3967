#include "hpcrun/sources/io/io.h"

#include "hpcrun/runtime/sample.h"
#include "libcommon/recording/recording.h"

#include <errno.h>

#include "libcommon/primitives/signal_safe.h"

static uint32_t metrics[2];
static bool counting;

static THREAD_LOCAL struct {
    FILE *stream;
    uint32_t node;
} last_read;

void hpcrun_io_count(enum io_direction direction, FILE *stream, size_t bytes)
{
    struct thread *thread = bytes && counting ? sample_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    if (!stream || fileno_unlocked(stream) >= 0) {
        struct call_path path = call_path_of_caller(thread);
        sample_charge(thread, path, metrics[direction], (double)bytes);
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
    sample_add(thread, last_read.node, metrics[IO_READ], -1);
    last_read.stream = NULL;
    sample_leave(thread);
}

static bool process_start_io(const struct event_list *events)
{
    (void)events;
    struct metric_facts bytes = {SAMPLING_EXACT, .unit = UNIT_BYTES};
    metrics[IO_READ] =
        recording_add_metric("IO Bytes Read", "bytes read through descriptors and stdio", bytes);
    metrics[IO_WRITE] = recording_add_metric("IO Bytes Written",
                                             "bytes written through descriptors and stdio", bytes);
    counting = true;
    return true;
}

static void after_fork(struct thread *inherited)
{
    (void)inherited;
    last_read.stream = NULL;
}

const struct source io_source = {.process_start = process_start_io, .after_fork = after_fork};
