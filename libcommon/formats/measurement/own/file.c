// The header, and the chunks that describe the process.
#include "libcommon/base/io/process_status.h"
#include "libcommon/formats/measurement/common/metric_guess.h"
#include "libcommon/formats/measurement/own/reading.h"
#include "libcommon/primitives/clock.h"

#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
    RELEASE_EVERY = 4 << 20,
    START_SLACK_NS = NS_PER_SECOND, // between two accounts of when a process started
    HEARTBEAT_SECONDS = 15,         // a write-behind process saves well within this
};

struct tables {
    GArray *modules, *metrics;
};

static const char *next_string(struct reading *reading, struct cursor *in)
{
    return g_string_chunk_insert(reading->strings, cursor_string(in));
}

static bool read_record(struct cursor *in, void *record, size_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    if (bytes)
        memcpy(record, bytes, size);
    return bytes;
}

static bool stop_at_limit(struct reading *reading, unsigned limit, const char *things)
{
    g_autofree char *text = g_strdup_printf("it has more than %u %s", limit, things);
    reading->excess = g_string_chunk_insert(reading->strings, text);
    return false;
}

static bool read_names(struct reading *reading, struct cursor *in)
{
    struct process_facts *process = &reading->measurement.process;
#define READ_TEXT(name)                                                                            \
    if (cursor_left(in)) {                                                                         \
        const char *text = next_string(reading, in);                                               \
        process->name = *text ? text : process->name;                                              \
    }
    PROCESS_TEXTS(READ_TEXT)
    return !in->overrun;
}

static bool read_metric(struct reading *reading, struct cursor *in, GArray *metrics)
{
    struct stored_metric stored = {0};
    size_t size =
        reading->header.version == 1 ? offsetof(struct stored_metric, unit) : sizeof stored;
    if (metrics->len == MEASUREMENT_METRIC_MAX)
        return stop_at_limit(reading, MEASUREMENT_METRIC_MAX, "metrics");
    if (!read_record(in, &stored, size) || stored.unit > UNIT_BYTES || reading->profiles->len ||
        stored.sampling > SAMPLING_SHARE || !isfinite(stored.rate))
        return false;
    struct measured_metric metric = {
        .facts = {stored.sampling, stored.rate, .multiplexed = stored.multiplexed,
                  .unit = stored.unit,
                  .role = stored.role < METRIC_ROLE_COUNT ? stored.role : METRIC_OTHER,
                  .by_variable = stored.by_variable, .is_optional = stored.is_optional}};
    metric.name = next_string(reading, in);
    metric.description = next_string(reading, in);
    metric_guess(metric.name, &metric.facts);
    if (!in->overrun)
        g_array_append_val(metrics, metric);
    return !in->overrun;
}

static bool put_module(struct reading *reading, GArray *modules, uint64_t number,
                       const struct measured_module *module)
{
    if (number >= MEASUREMENT_MODULE_MAX)
        return stop_at_limit(reading, MEASUREMENT_MODULE_MAX, "modules and logical functions");
    if (number == MODULE_PLACEHOLDER)
        return false;
    while (modules->len <= number)
        g_array_append_val(modules, (struct measured_module){.path = ""});
    g_array_index(modules, struct measured_module, number) = *module;
    return true;
}

static bool read_module(struct reading *reading, struct cursor *in, GArray *modules)
{
    struct stored_module stored;
    if (!read_record(in, &stored, sizeof stored) || stored.identity.build_id_size > BUILD_ID_MAX)
        return false;
    struct measured_module module = {.path = next_string(reading, in), .identity = stored.identity};
    const char *kept_name = cursor_string(in);
    if (in->overrun)
        return false;
    if (*kept_name) {
        g_autofree char *directory = g_path_get_dirname(reading->measurement.path);
        g_autofree char *kept_path = g_build_filename(directory, kept_name, NULL);
        module.kept_path = g_string_chunk_insert(reading->strings, kept_path);
    }
    return put_module(reading, modules, stored.number, &module);
}

static bool read_function(struct reading *reading, struct cursor *in, GArray *modules)
{
    struct stored_logical_function stored;
    if (!read_record(in, &stored, sizeof stored))
        return false;
    struct measured_module module = {.function = {.modified_ns = stored.modified_ns,
                                                  .line = stored.line,
                                                  .is_mangled = stored.is_mangled}};
    module.function.name = next_string(reading, in);
    module.path = module.function.module = next_string(reading, in);
    module.function.file = next_string(reading, in);
    return !in->overrun && put_module(reading, modules, stored.number, &module);
}

static bool note_profile(struct reading *reading, struct stored_chunk chunk, struct cursor in,
                         size_t metric_count)
{
    size_t fixed_size = offsetof(struct stored_profile, numbers);
    size_t samples_size = metric_count * sizeof(uint64_t);
    if (reading->profiles->len == MEASUREMENT_PROFILE_MAX)
        return stop_at_limit(reading, MEASUREMENT_PROFILE_MAX, "profiles");
    if (in.size != chunk.size || in.size < fixed_size + samples_size ||
        chunk.profile != reading->profiles->len)
        return false;
    struct profile_chunks chunks = {.facts = (const void *)in.bytes,
                                    .samples = (const void *)(in.bytes + in.size - samples_size)};
    memcpy(&chunks.numbers, in.bytes + fixed_size,
           MIN(in.size - samples_size - fixed_size, sizeof chunks.numbers));
    g_array_append_val(reading->profiles, chunks);
    return true;
}

static bool note_profile_chunk(struct reading *reading, struct stored_chunk chunk, struct cursor in)
{
    if (chunk.profile >= reading->profiles->len)
        return false;
    GArray **list = &reading_chunks_of(reading, chunk.profile)->of_kind[chunk.kind];
    if (!*list)
        *list = g_array_new(false, false, sizeof in);
    g_array_append_val(*list, in);
    return true;
}

static bool read_chunk(struct reading *reading, struct stored_chunk chunk, struct cursor in,
                       struct tables *tables)
{
    switch (chunk.kind) {
    case CHUNK_NAMES:
        return read_names(reading, &in);
    case CHUNK_METRIC:
        return read_metric(reading, &in, tables->metrics);
    case CHUNK_MODULE:
        return read_module(reading, &in, tables->modules);
    case CHUNK_FUNCTION:
        return read_function(reading, &in, tables->modules);
    case CHUNK_PROFILE:
        return note_profile(reading, chunk, in, tables->metrics->len);
    case CHUNK_NODES:
    case CHUNK_TRACE:
    case CHUNK_CREATION:
    case CHUNK_VALUES:
    case CHUNK_KEYED:
    case CHUNK_BOUNDED_TRACE:
        return note_profile_chunk(reading, chunk, in);
    default:
        return true;
    }
}

// Keeps the mapped pages of a large file from adding up. Even a look at the head of a chunk maps
// its whole neighbourhood.
static void release_pages(struct reading *reading, size_t bytes_passed)
{
    reading->unreleased_bytes += bytes_passed;
    if (!reading->file.bytes || reading->unreleased_bytes < RELEASE_EVERY)
        return;
    madvise((void *)reading->file.bytes, reading->file.size, MADV_DONTNEED);
    reading->unreleased_bytes = 0;
}

// Stops at the first chunk that makes no sense, and keeps the whole words of one that is cut.
static void read_chunks(struct reading *reading, const void *bytes, size_t size)
{
    struct tables tables = {g_array_new(false, false, sizeof(struct measured_module)),
                            g_array_new(false, false, sizeof(struct measured_metric))};
    g_array_append_val(tables.modules, (struct measured_module){.path = ""});
    struct cursor in = cursor_over(bytes, MIN(size, reading->header.size) & ~(size_t)7);
    cursor_seek(&in, reading->header.header_size);
    size_t good_size = in.offset;
    for (struct stored_chunk chunk; read_record(&in, &chunk, sizeof chunk); good_size = in.offset) {
        if (chunk.size % sizeof(stored_word) ||
            !read_chunk(reading, chunk, cursor_split(&in, MIN(chunk.size, cursor_left(&in))),
                        &tables))
            break;
        release_pages(reading, chunk.size);
    }
    reading->unread_bytes = reading->header.size - good_size;

    struct measurement *measurement = &reading->measurement;
    measurement->module_count = tables.modules->len;
    measurement->modules = (void *)g_array_free(tables.modules, false);
    measurement->metric_count = tables.metrics->len;
    measurement->metrics = (void *)g_array_free(tables.metrics, false);
}

static bool read_header(struct stored_header *header, const char *path, const void *bytes,
                        size_t size, struct error *err)
{
    static const char unwritten[sizeof header->magic];
    if (!size || memcmp(bytes, unwritten, MIN(size, sizeof unwritten)) == 0)
        return error_set(err, "%s is empty: its process had only just started", path);
    if (memcmp(bytes, MEASUREMENT_MAGIC, MIN(size, sizeof header->magic)) != 0)
        return error_set(err, "%s is not a measurement file", path);
    size_t fixed_size = offsetof(struct stored_header, numbers);
    if (size < fixed_size)
        return error_set(err, "%s ends at byte %zu, within its header", path, size);
    memcpy(header, bytes, fixed_size);
    atomic_thread_fence(memory_order_acquire);
    if (header->version < 1 || header->version > MEASUREMENT_VERSION)
        return error_set(err, "%s has format version %u, and this hpclite reads up to version %d",
                         path, header->version, MEASUREMENT_VERSION);
    if (header->header_size < fixed_size || header->header_size % sizeof(stored_word) ||
        header->size < header->header_size || header->end > END_UNKNOWN)
        return error_set(err, "%s has a damaged header", path);
    memcpy(&header->numbers, (const char *)bytes + fixed_size,
           MIN(MIN(size, header->header_size) - fixed_size, sizeof header->numbers));
    return true;
}

static bool is_running(const struct reading *reading)
{
    const struct process_facts *process = &reading->measurement.process;
    int64_t now = clock_read_ns(CLOCK_REALTIME);
    if (strcmp(process->host, g_get_host_name()) != 0)
        return reading->header.flags & STORED_WRITE_BEHIND &&
               process->end_ns > now - (int64_t)HEARTBEAT_SECONDS * NS_PER_SECOND;
    // A process that started later has only been given the same id.
    struct process_status status;
    return process_status_read(process->pid, &status) &&
           now - status.age_ns - START_SLACK_NS <= process->start_ns;
}

static void describe_process(struct reading *reading)
{
    struct stored_header *header = &reading->header;
    header->end_clock_ns = MAX(header->end_clock_ns, header->start_clock_ns);
    uint64_t parts_cpu_ns = header->numbers.unmeasured_cpu_ns;
    for (size_t i = 0; i < reading->profiles->len; i++) {
        const struct stored_profile *stored = reading_chunks_of(reading, i)->facts;
        parts_cpu_ns += stored->cpu_ns;
        header->end_clock_ns =
            MAX(header->end_clock_ns, MAX(stored->last_seen_ns, stored->active_since_ns));
    }
    struct process_facts *process = &reading->measurement.process;
    process->stopped_by =
        g_string_chunk_insert_len(reading->strings, header->stopped_by,
                                  strnlen(header->stopped_by, sizeof header->stopped_by));
#define COPY_NUMBER(name) process->name = header->numbers.name;
    PROCESS_NUMBERS(COPY_NUMBER)
    // A process that ends suddenly has read its threads' clocks later than its own.
    if (process->cpu_ns)
        process->cpu_ns = MAX(process->cpu_ns, (int64_t)parts_cpu_ns);
    process->pid = header->pid;
    process->rank = MAX(header->rank, NO_RANK);
    process->start_ns = header->start_ns;
    process->end_ns = reading_date_of(reading, header->end_clock_ns);
    process->end = header->end != END_UNRECORDED        ? header->end
                   : is_running(reading)                ? END_RUNNING
                   : header->flags & STORED_ENDS_UNSEEN ? END_UNKNOWN
                                                        : END_UNRECORDED;
    process->end_status = header->end_status;
    // A process whose threads all sleep gives a CPU timer no sign of life.
    if (process->end == END_RUNNING && strcmp(process->host, g_get_host_name()) == 0) {
        header->end_clock_ns = MAX(header->end_clock_ns, clock_now_ns());
        process->end_ns = reading_date_of(reading, header->end_clock_ns);
    }
    reading->measurement.traced |= process->grid_step_ns > 0;
}

// In a file that is being written, records may refer to others that came after the snapshot.
static void describe_damage(struct reading *reading)
{
    bool is_snapshot =
        reading->header.end == END_UNRECORDED || reading->header.flags & STORED_WRITE_BEHIND;
    g_autofree char *damage = NULL;
    if (reading->excess)
        damage = g_strdup_printf("%s, so its last %zu bytes are left out", reading->excess,
                                 reading->unread_bytes);
    else if (reading->unread_bytes)
        damage = g_strdup_printf("the last %zu of its %" G_GUINT64_FORMAT
                                 " bytes are missing or unreadable",
                                 reading->unread_bytes, reading->header.size);
    else if (reading->bad_records && !is_snapshot)
        damage = g_strdup_printf("%zu of its records are unreadable", reading->bad_records);
    if (damage)
        reading->measurement.damage = g_string_chunk_insert(reading->strings, damage);
}

// `file` holds `bytes`, or is zero if the caller does.
static struct measurement *parse(const char *path, const void *bytes, size_t size,
                                 struct mapped_file file, struct error *err)
{
    struct stored_header header = {0};
    if (!read_header(&header, path, bytes, size, err))
        return NULL;
    struct reading *reading = g_new0(struct reading, 1);
    reading->header = header;
    reading->file = file;
    reading->strings = g_string_chunk_new(1024);
    reading->profiles = g_array_new(false, false, sizeof(struct profile_chunks));
    struct measurement *measurement = &reading->measurement;
    *measurement = (struct measurement){
        .path = g_string_chunk_insert(reading->strings, path),
        .process = {PROCESS_TEXTS(EMPTY_TEXT)},
        .host_id = header.host_id,
        .traced = header.flags & STORED_TRACED,
    };
    read_chunks(reading, bytes, size);
    describe_process(reading);
    measurement->profile_count = reading->profiles->len;
    measurement->profiles = g_new0(struct measured_profile, measurement->profile_count);
    for (size_t i = 0; i < measurement->profile_count; i++) {
        reading_fill_profile(reading, i);
        release_pages(reading, measurement->profiles[i].node_count * reading_node_size(reading));
    }
    for (size_t i = 0; i < measurement->profile_count; i++)
        reading_fill_creations(reading, i);
    describe_damage(reading);
    return measurement;
}

struct measurement *own_parse(const char *path, const void *bytes, size_t size, struct error *err)
{
    return parse(path, bytes, size, (struct mapped_file){0}, err);
}

// A running process may have added to the file since it was mapped.
static bool has_outgrown(const char *path, const struct mapped_file *file)
{
    const struct stored_header *header = (const void *)file->bytes;
    struct stat status;
    return file->size >= sizeof *header && header->size > file->size && stat(path, &status) == 0 &&
           (size_t)status.st_size > file->size;
}

// The program has just ended, and its writer may still be saving.
static bool is_being_finished(const struct measurement *measurement)
{
    const struct stored_header *header = &((const struct reading *)measurement)->header;
    return header->flags & STORED_WRITE_BEHIND && header->end == END_UNRECORDED &&
           measurement->process.end == END_UNKNOWN &&
           strcmp(measurement->process.host, g_get_host_name()) == 0;
}

struct measurement *own_adopt(const char *path, struct mapped_file *file, struct error *err)
{
    struct measurement *measurement = parse(path, file->bytes, file->size, *file, err);
    if (measurement && is_being_finished(measurement)) {
        own_close(measurement);
        AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
        flock(fd, LOCK_SH);
        if (!mapped_file_open(file, path, err))
            return NULL;
        measurement = parse(path, file->bytes, file->size, *file, err);
    }
    if (!measurement) {
        mapped_file_close(file);
        return NULL;
    }
    if (measurement->damage && has_outgrown(path, file))
        measurement->damage = NULL;
    return measurement;
}

void own_close(struct measurement *measurement)
{
    struct reading *reading = (struct reading *)measurement;
    for (size_t i = 0; i < measurement->profile_count; i++) {
        struct profile_chunks *chunks = reading_chunks_of(reading, i);
        for (int kind = 0; kind < CHUNK_LIST_COUNT; kind++)
            g_clear_pointer(&chunks->of_kind[kind], g_array_unref);
        g_free(measurement->profiles[i].keyed);
        g_free(measurement->profiles[i].creations);
        g_free(measurement->profiles[i].nodes);
        g_free(measurement->profiles[i].values);
    }
    g_free(measurement->profiles);
    g_free(measurement->modules);
    g_free(measurement->metrics);
    g_array_unref(reading->profiles);
    g_string_chunk_free(reading->strings);
    mapped_file_close(&reading->file);
    g_free(reading);
}
