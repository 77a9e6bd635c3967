// getrusage is cheap but tells only the high-water mark, which while it rises is also the present
// size. Otherwise that takes a file of /proc, which is read far less often.
// Signal-safe.
#include "hpcrun/runtime/resident.h"

#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/storage/storage.h"
#include "libcommon/recording/values.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "libcommon/primitives/signal_safe.h"

// Checks come ever more seldom unless the mark has risen by one of RISE_PARTS.
enum { CHECK_NS = 20 * NS_PER_MS, CHECK_MAX_NS = 160 * NS_PER_MS, READ_NS = 450 * NS_PER_MS };
enum { RISE_PARTS = 16, POINT_MAX = 128, KIB = 1024 };

struct sizes {
    int64_t now, peak; // 0 if not known
};

_Atomic int64_t resident_due_ns;

static struct resident {
    struct plain_lock lock;
    int64_t mark;     // getrusage's last, which at first may be that of the program before an exec
    int64_t read_ns;  // when the present size was last known
    int64_t check_ns; // between checks
    int64_t step_ns;  // of each such span, the series keeps the highest point
    uint32_t count;
    struct keyed_amounts *points[POINT_MAX];
} resident;

static int64_t read_mark(void)
{
    struct rusage usage = {0};
    RAW_SYSCALL(getrusage, RUSAGE_THREAD, &usage); // The same mark, without visiting each thread.
    return usage.ru_maxrss * KIB;
}

static int64_t field_of(const char *status, const char *name)
{
    const char *value = strstr(status, name);
    if (!value)
        return 0;
    value += strlen(name);
    value += strspn(value, " \t");
    return (int64_t)text_read_number(&value, 10) * KIB;
}

static void read_status(void *result)
{
    static char status[8192];
    long fd = RAW_SYSCALL(openat, AT_FDCWD, "/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    long length = RAW_SYSCALL(read, fd, status, sizeof status - 1);
    RAW_SYSCALL(close, fd);
    status[MAX(length, 0)] = '\0';
    *(struct sizes *)result =
        (struct sizes){field_of(status, "\nVmRSS:"), field_of(status, "\nVmHWM:")};
}

// Also raises the recorded peak.
static struct sizes read_sizes(bool may_read_status)
{
    struct sizes sizes = {0};
    int64_t mark = read_mark();
    if (mark > resident.mark)
        sizes.now = sizes.peak = resident.mark = mark;
    else if (may_read_status && is_only_thread())
        read_status(&sizes);
    else if (may_read_status)
        descriptors_run_apart(read_status, &sizes);
    int64_t *peak = &storage_header()->numbers.peak_resident_bytes;
    *peak = MAX(*peak, sizes.peak);
    return sizes;
}

// Adds to the first `count` points, and returns how many there then are.
static uint32_t put_point(uint32_t count, struct keyed_amounts point)
{
    struct keyed_amounts *last = count ? resident.points[count - 1] : NULL;
    if (!last || last->time_ns / resident.step_ns != point.time_ns / resident.step_ns)
        *resident.points[count++] = point;
    else if (point.bytes >= last->bytes)
        *last = point;
    return count;
}

static void thin_points(void)
{
    resident.step_ns *= 2;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < resident.count; i++)
        kept = put_point(kept, *resident.points[i]);
    while (resident.count > kept)
        *resident.points[--resident.count] = (struct keyed_amounts){0};
}

static void add_point(struct thread *thread, int64_t now_ns, int64_t bytes)
{
    while (resident.count == POINT_MAX)
        thin_points();
    struct keyed_amounts **next = &resident.points[resident.count];
    if (!*next)
        *next = profile_keyed_amounts(&thread->profile, CCT_TOP,
                                      (struct value_key){KEY_RESIDENT, .value = resident.count});
    uint64_t time_ns = now_ns - storage_header()->start_clock_ns;
    if (*next)
        resident.count =
            put_point(resident.count, (struct keyed_amounts){.bytes = bytes, .time_ns = time_ns});
}

void resident_start(void)
{
    resident = (struct resident){.mark = read_mark(), .check_ns = CHECK_NS, .step_ns = CHECK_NS};
    resident_due_ns = storage_header()->start_clock_ns + CHECK_NS;
}

void resident_update(struct thread *thread, int64_t now_ns)
{
    if (!plain_lock_try(&resident.lock))
        return;
    bool is_stale = now_ns - resident.read_ns >= MAX(READ_NS, resident.step_ns / 4);
    int64_t before = resident.mark, bytes = read_sizes(is_stale).now;
    bool is_rising = resident.mark - before > before / RISE_PARTS;
    resident.check_ns = is_rising ? CHECK_NS : MIN(2 * resident.check_ns, CHECK_MAX_NS);
    resident_due_ns = now_ns + resident.check_ns;
    if (bytes || is_stale)
        resident.read_ns = now_ns;
    if (bytes)
        add_point(thread, now_ns, bytes);
    plain_lock_release(&resident.lock);
}

void resident_finish(void)
{
    if (!plain_lock_try(&resident.lock))
        return;
    read_sizes(storage_header()->numbers.peak_resident_bytes < resident.mark);
    plain_lock_release(&resident.lock);
}
