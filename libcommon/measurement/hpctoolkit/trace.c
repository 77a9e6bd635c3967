// The .hpctrace file beside an .hpcrun file.
#include "libcommon/measurement/hpctoolkit/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define TRACE_SUFFIX ".hpctrace"
#define TRACE_MAGIC "HPCRUN-trace______"
#define TRACE_VERSION "01.01b"

enum { HEADER_BYTES = 32, RECORD_BYTES = 12, HAS_EXTRA_WORD = 1 };
enum { BATCH = 4096, MAX_DISORDER = 1 << 18 };

static int open_trace(const struct hpctoolkit_file *file)
{
    return open(file->trace_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a FIFO must not hang us
}

static void read_trace_header(struct hpctoolkit_file *file, int fd)
{
    uint8_t header[HEADER_BYTES];
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size < HEADER_BYTES ||
        pread(fd, header, sizeof header, 0) != HEADER_BYTES ||
        memcmp(header, TRACE_MAGIC, strlen(TRACE_MAGIC)) != 0) {
        hpctoolkit_note_damage(file, "its whole trace is lost, having no header");
        return;
    }
    const char *version = (const char *)header + strlen(TRACE_MAGIC);
    if (memcmp(version, TRACE_VERSION, strlen(TRACE_VERSION)) != 0) {
        hpctoolkit_note_damage(file, "its trace is left out, having version %.5s and not %.5s",
                               version, TRACE_VERSION);
        return;
    }
    bool extra = header[HEADER_BYTES - 1] & HAS_EXTRA_WORD;
    file->trace_record_size = RECORD_BYTES + (extra ? sizeof(uint32_t) : 0);
    uint64_t record_bytes = (uint64_t)status.st_size - HEADER_BYTES;
    file->profile.trace_length = record_bytes / file->trace_record_size;
    file->measurement.traced = true;
    if (record_bytes % file->trace_record_size)
        hpctoolkit_note_damage(file, "its trace is cut short: at least 1 record after %ju is lost",
                               (uintmax_t)file->profile.trace_length);
}

void hpctoolkit_find_trace(struct hpctoolkit_file *file)
{
    const char *path = file->measurement.path;
    if (!g_str_has_suffix(path, HPCTOOLKIT_PROFILE_SUFFIX))
        return;
    int stem = (int)(strlen(path) - strlen(HPCTOOLKIT_PROFILE_SUFFIX));
    g_autofree char *trace_path = g_strdup_printf("%.*s" TRACE_SUFFIX, stem, path);
    file->trace_path = g_string_chunk_insert(file->strings, trace_path);
    AUTO_CLOSE int fd = open_trace(file);
    if (fd >= 0)
        read_trace_header(file, fd);
    else if (errno != ENOENT)
        hpctoolkit_note_damage(file, "its whole trace is lost: %s", g_strerror(errno));
}

static int compare_times(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct measured_event *a = left, *b = right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

// Records of nodes that the profile does not have are left out.
static size_t decode_records(const struct hpctoolkit_file *file, struct cursor in,
                             struct measured_event *events)
{
    size_t count = 0;
    while (cursor_left(&in) >= file->trace_record_size) {
        events[count].time_ns = cursor_be64(&in);
        events[count].node = hpctoolkit_node(file, cursor_be32(&in));
        count += events[count].node != NO_KEY;
        cursor_take(&in, file->trace_record_size - RECORD_BYTES);
    }
    return count;
}

void hpctoolkit_read_trace(const struct measurement *measurement, trace_batch_fn *take,
                           void *context)
{
    const struct hpctoolkit_file *file = (const struct hpctoolkit_file *)measurement;
    uint64_t length = file->profile.trace_length;
    if (length == 0)
        return;
    AUTO_CLOSE int fd = open_trace(file);
    // A record is at most `disorder` places from where it belongs, so that many are held back.
    size_t disorder = MIN(MIN(file->trace_disorder, MAX_DISORDER), length);
    size_t batch = MAX(BATCH, disorder), record_size = file->trace_record_size, held = 0;
    g_autofree uint8_t *bytes = g_malloc(batch * record_size);
    g_autofree struct measured_event *events = g_new(struct measured_event, batch + disorder);
    for (uint64_t done = 0, latest_ns = 0; done < length; done += batch) {
        ssize_t got = pread(fd, bytes, MIN(batch, length - done) * record_size,
                            (off_t)(HEADER_BYTES + done * record_size));
        held += decode_records(file, cursor_over(bytes, MAX(got, 0)), events + held);
        if (disorder)
            g_qsort_with_data(events, (int)held, sizeof *events, compare_times, NULL);
        size_t ready = done + batch >= length ? held : held - MIN(held, disorder);
        for (size_t i = 0; i < ready; i++) // The clock that stamped them can be set back.
            latest_ns = events[i].time_ns = MAX(latest_ns, events[i].time_ns);
        take(events, ready, context);
        held -= ready;
        memmove(events, events + ready, held * sizeof *events);
    }
}
