// Signal-safe.
#include "hpcrun/state/messages.h"

#include "hpcrun/settings/settings.h"
#include "hpcrun/state/thread.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { LINE_SIZE = PATH_MAX + 256, SPARE_DESCRIPTOR = 60 };

static int stderr_fd = STDERR_FILENO;
static dev_t stderr_device;
static ino_t stderr_inode;

static char stop_reason[sizeof storage_header()->stopped_by];
static atomic_bool stop_reason_taken, stop_reason_unsaid;

void messages_prepare(void)
{
    struct stat status = {0};
    RAW_SYSCALL(fstat, stderr_fd, &status);
    stderr_device = status.st_dev;
    stderr_inode = status.st_ino;
}

void messages_keep_stderr(void)
{
    long copy = RAW_SYSCALL(fcntl, STDERR_FILENO, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
    if (copy >= 0)
        stderr_fd = copy;
}

// A broken pipe or a full file must not become the signal that ends the program.
static void write_line(struct text *line)
{
    struct stat status = {0};
    if (RAW_SYSCALL(fstat, stderr_fd, &status) != 0 || status.st_dev != stderr_device ||
        status.st_ino != stderr_inode)
        return;
    for (size_t i = 0; i < line->length; i++)
        if ((unsigned char)line->bytes[i] < ' ')
            line->bytes[i] = '?';
    line->bytes[line->length] = '\n';

    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    long result = RAW_SYSCALL(write, stderr_fd, line->bytes, line->length + 1);
    uint64_t raised = signal_bit(result == -EPIPE ? SIGPIPE : result == -EFBIG ? SIGXFSZ : 0);
    if (raised)
        RAW_SYSCALL(rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
    signal_mask_change(SIG_SETMASK, mask);
}

void process_say(const char *const *parts)
{
    char buffer[LINE_SIZE / 4];
    struct text line = text_over(buffer, sizeof buffer);
    TEXT_ADD(&line, "hpcrun: ");
    text_add_all(&line, parts);
    write_line(&line);
}

// strerror translates, and so takes locks.
static void add_error(struct text *text, int error)
{
    static const struct {
        int error;
        const char *meaning;
    } meanings[] = {
        {ENOSPC, "No space left on device"},
        {EDQUOT, "Disk quota exceeded"},
        {EFBIG, "File too large (see ulimit -f)"},
        {EACCES, "Permission denied"},
        {EROFS, "Read-only file system"},
        {ENOENT, "No such file or directory"},
        {EIO, "Input/output error"},
        {EINVAL, "Invalid argument"},
        {ENOMEM, "Cannot allocate memory (see ulimit -v)"},
        {EMFILE, "Too many open files (see ulimit -n)"},
        {EAGAIN, "Resource temporarily unavailable (see ulimit -a)"},
    };
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++) {
        if (meanings[i].error == error) {
            TEXT_ADD(text, ": ", meanings[i].meaning);
            return;
        }
    }
    TEXT_ADD(text, ": error ");
    text_add_number(text, error, 10, 1);
}

void process_stop_measuring_silently(const char *reason, int error)
{
    process_holds |= HOLD_STOPPED;
    if (atomic_exchange(&stop_reason_taken, true))
        return;
    struct text text = text_over(stop_reason, sizeof stop_reason);
    TEXT_ADD(&text, reason);
    if (error)
        add_error(&text, error);
    memcpy(storage_header()->stopped_by, stop_reason, sizeof stop_reason);
    stop_reason_unsaid = true;
}

void process_say_why_stopped(void)
{
    if (stop_reason_unsaid && atomic_exchange(&stop_reason_unsaid, false))
        PROCESS_SAY("measuring into ", settings.directory,
                    " has stopped, and the program goes on: ", stop_reason);
}

void process_stop_measuring(const char *reason, int error)
{
    process_stop_measuring_silently(reason, error);
    process_say_why_stopped();
}

void process_say_summary(void)
{
    uint64_t samples = 0, calls = 0, partial = 0;
    for (const struct thread *thread = newest_thread; thread; thread = thread->next) {
        for (uint32_t metric = 0; metric < recording_metric_count(); metric++)
            *(recording_is_exact(metric) ? &calls : &samples) +=
                thread->profile.stored->samples[metric];
        for (int reason = 0; reason < PARTIAL_REASON_COUNT; reason++)
            partial += thread->profile.stored->partial[reason];
    }
    uint64_t paths = samples + calls, tenths = paths ? (1000 * partial + paths / 2) / paths : 0;

    static char buffer[LINE_SIZE];
    struct text line = text_over(buffer, sizeof buffer);
    TEXT_ADD(&line, "hpcrun: ");
    text_add_number(&line, samples, 10, 1);
    TEXT_ADD(&line, samples == 1 ? " sample" : " samples", calls ? " and exact counts" : "",
             " in this process, ");
    text_add_number(&line, tenths / 10, 10, 1);
    TEXT_ADD(&line, ".");
    text_add_number(&line, tenths % 10, 10, 1);
    TEXT_ADD(&line, "% partial paths. Next: hpcreport ");
    text_add_quoted(&line, settings.shown_directory);
    write_line(&line);
}
