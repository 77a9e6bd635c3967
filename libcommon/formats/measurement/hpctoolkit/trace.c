// The .hpctrace file beside an .hpcrun file.
#include "libcommon/formats/measurement/hpctoolkit/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define TRACE_SUFFIX ".hpctrace"
#define TRACE_MAGIC "HPCRUN-trace______"
#define TRACE_VERSION "01.01b"

enum { HEADER_BYTES = 32, RECORD_BYTES = 12, HAS_EXTRA_WORD = 1 };
enum { BATCH = 4096, MAX_DISORDER = 1 << 18, CACHE_BITS = 13 };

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

// NULL if the profile's name does not say.
static char *trace_path_of(const char *profile_path)
{
    if (!g_str_has_suffix(profile_path, HPCTOOLKIT_PROFILE_SUFFIX))
        return NULL;
    int stem = (int)(strlen(profile_path) - strlen(HPCTOOLKIT_PROFILE_SUFFIX));
    return g_strdup_printf("%.*s" TRACE_SUFFIX, stem, profile_path);
}

uint64_t hpctoolkit_trace_size(const char *profile_path)
{
    g_autofree char *path = trace_path_of(profile_path);
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_size : 0;
}

void hpctoolkit_find_trace(struct hpctoolkit_file *file)
{
    g_autofree char *trace_path = trace_path_of(file->measurement.path);
    if (!trace_path)
        return;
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

// A trace names the same nodes again and again.
struct cached_node {
    uint32_t id, node;
};

struct decoder {
    const struct hpctoolkit_file *file;
    struct cached_node *cache;
    uint32_t cache_mask;
};

// Records of nodes that the profile does not have are left out.
static size_t decode_records(struct decoder decoder, const uint8_t *bytes, size_t size,
                             struct measured_event *events)
{
    size_t count = 0, record_size = decoder.file->trace_record_size;
    for (size_t at = 0; at + record_size <= size; at += record_size) {
        struct cursor record = cursor_over(bytes + at, RECORD_BYTES);
        uint64_t time_ns = cursor_be64(&record);
        uint32_t id = cursor_be32(&record);
        struct cached_node *cached = &decoder.cache[(id ^ id >> CACHE_BITS) & decoder.cache_mask];
        if (cached->id != id)
            *cached = (struct cached_node){id, hpctoolkit_node(decoder.file, id)};
        events[count] = (struct measured_event){time_ns, cached->node};
        count += cached->node != NO_KEY;
    }
    return count;
}

// The clock that stamped them can be set back. Returns the latest time.
static uint64_t pass_on(struct measured_event *events, size_t count, uint64_t latest_ns,
                        trace_batch_fn *take, void *context)
{
    for (size_t i = 0; i < count; i++)
        latest_ns = events[i].time_ns = MAX(latest_ns, events[i].time_ns);
    for (size_t i = 0; i < count; i += TRACE_BATCH_MAX)
        take(events + i, MIN(count - i, TRACE_BATCH_MAX), context);
    return latest_ns;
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
    size_t batch = MIN(MAX(BATCH, disorder), length), record_size = file->trace_record_size;
    g_autofree uint8_t *bytes = g_malloc(batch * record_size);
    g_autofree struct measured_event *events = g_new(struct measured_event, batch + disorder);
    size_t cache_size = (size_t)1 << MIN(g_bit_storage(length), CACHE_BITS);
    g_autofree struct cached_node *cache = g_new(struct cached_node, cache_size);
    struct decoder decoder = {file, memset(cache, 0xff, cache_size * sizeof *cache),
                              cache_size - 1};
    for (uint64_t done = 0, held = 0, latest_ns = 0; done < length; done += batch) {
        ssize_t got = pread(fd, bytes, MIN(batch, length - done) * record_size,
                            (off_t)(HEADER_BYTES + done * record_size));
        held += decode_records(decoder, bytes, MAX(got, 0), events + held);
        if (disorder)
            g_qsort_with_data(events, (int)held, sizeof *events, compare_times, NULL);
        size_t ready = done + batch >= length ? held : held - MIN(held, disorder);
        latest_ns = pass_on(events, ready, latest_ns, take, context);
        held -= ready;
        memmove(events, events + ready, held * sizeof *events);
    }
}
