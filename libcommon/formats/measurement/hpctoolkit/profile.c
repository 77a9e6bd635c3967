// The frame of an .hpcrun file: its version, its sections, and who wrote it.
#include "libcommon/formats/measurement/hpctoolkit/reading.h"

#define VERSION "04.00b"
#define FOOTER_MAGIC "HPCRUNsm"

enum section { HEADER, MODULES, TREE, METRICS, KIND_NAMES, VALUES, SECTION_COUNT };
enum { FOOTER_BYTES = (2 * SECTION_COUNT + 2) * 8, SECTION_ALIGNMENT = 1024 };
enum { KIND_NODE = 1, KIND_RANK, KIND_THREAD, KIND_GPU_CONTEXT = 5, KIND_GPU_STREAM, KIND_CORE };
enum { KIND_MASK = 0x3fff, MAX_HEADER_KEYS = 4096 };

const char *hpctoolkit_take_string(struct hpctoolkit_file *file, struct cursor *in)
{
    uint32_t length = cursor_be32(in);
    const char *bytes = (const char *)cursor_take(in, length);
    return bytes ? g_string_chunk_insert_len(file->strings, bytes, length) : "";
}

void hpctoolkit_note_damage(struct hpctoolkit_file *file, const char *format, ...)
{
    if (file->damage->len)
        g_string_append(file->damage, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(file->damage, format, arguments);
    va_end(arguments);
    file->measurement.damage = file->damage->str;
}

static bool check_version(struct cursor *in, struct error *err)
{
    const uint8_t *magic = cursor_take(in, strlen(HPCTOOLKIT_PROFILE_MAGIC));
    const char *version = (const char *)cursor_take(in, strlen(VERSION));
    if (!version || memcmp(magic, HPCTOOLKIT_PROFILE_MAGIC, strlen(HPCTOOLKIT_PROFILE_MAGIC)) != 0)
        return error_set(err, "it does not start like one of HPCToolkit's profiles");
    return memcmp(version, VERSION, strlen(VERSION)) == 0 ||
           error_set(err,
                     "HPCToolkit's format version %.5s is not supported; hpclite reads %.5s, "
                     "which HPCToolkit writes from release 2022.10 on",
                     version, VERSION);
}

// Where the sections start; all 0 if the footer is missing or at odds with the file.
static bool read_footer(struct cursor whole, uint64_t starts[static SECTION_COUNT])
{
    cursor_seek(&whole, whole.size - FOOTER_BYTES);
    bool valid = true;
    for (int section = 0; section < SECTION_COUNT; section++) {
        starts[section] = cursor_be64(&whole);
        valid &=
            starts[section] < whole.size && (!section || starts[section - 1] < starts[section]);
        cursor_be64(&whole);
    }
    cursor_be64(&whole);
    const uint8_t *magic = cursor_take(&whole, strlen(FOOTER_MAGIC));
    if (valid && magic && memcmp(magic, FOOTER_MAGIC, strlen(FOOTER_MAGIC)) == 0)
        return true;
    memset(starts, 0, SECTION_COUNT * sizeof *starts);
    return false;
}

// Without the footer, a section is still found after the one before, where hpcrun always puts it.
static struct cursor *enter_section(struct cursor *in, uint64_t start)
{
    if (start)
        in->overrun = false;
    else
        start = (in->offset + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
    cursor_seek(in, start);
    return in;
}

static void read_header_key(struct hpctoolkit_file *file, const char *key, const char *value)
{
    struct process_facts *process = &file->measurement.process;
    uint64_t number = MIN(g_ascii_strtoull(value, NULL, 10), INT64_MAX);
    if (strcmp(key, "program-name") == 0) {
        process->program = value;
    } else if (strcmp(key, "job-id") == 0) {
        process->run = value;
    } else if (strcmp(key, "host-id") == 0) {
        process->host = value;
        file->measurement.host_id = (uint32_t)g_ascii_strtoull(value, NULL, 16);
    } else if (strcmp(key, "process-id") == 0) {
        process->pid = (int32_t)number;
    } else if (strcmp(key, "thread-id") == 0) {
        file->profile.facts.number = (uint32_t)number;
    } else if (strcmp(key, "trace-min-time") == 0) {
        process->start_ns = (int64_t)number;
    } else if (strcmp(key, "trace-max-time") == 0) {
        process->end_ns = (int64_t)number;
    } else if (strcmp(key, "trace-disorder") == 0) {
        file->trace_disorder = (uint32_t)MIN(number, UINT32_MAX);
    }
}

static void read_header(struct hpctoolkit_file *file, struct cursor *in)
{
    uint32_t count = cursor_be32(in);
    for (uint32_t i = 0; i < MIN(count, MAX_HEADER_KEYS) && !in->overrun; i++) {
        const char *key = hpctoolkit_take_string(file, in);
        read_header_key(file, key, hpctoolkit_take_string(file, in));
    }
    struct process_facts *process = &file->measurement.process;
    if (process->start_ns == 0 || process->start_ns > process->end_ns)
        process->start_ns = process->end_ns = 0;
}

static void skip_kind_names(struct cursor *in)
{
    for (uint16_t left = cursor_be16(in); left && !in->overrun; left--) {
        cursor_be16(in);
        cursor_take(in, cursor_be32(in));
    }
}

static void read_identifier(struct hpctoolkit_file *file, int kind, uint32_t physical,
                            uint32_t logical)
{
    struct placement *placement = &file->profile.placement;
    switch (kind) {
    case KIND_NODE:
        file->measurement.host_id = physical;
        break;
    case KIND_RANK:
        file->measurement.process.rank = logical < INT32_MAX ? (int32_t)logical : NO_RANK;
        break;
    case KIND_THREAD:
        file->profile.facts.number = logical;
        break;
    case KIND_GPU_CONTEXT:
        file->profile.facts.device = logical;
        break;
    case KIND_GPU_STREAM:
        file->profile.kind = PROFILE_STREAM;
        file->profile.facts.stream = logical;
        file->profile.facts.number = logical;
        break;
    case KIND_CORE:
        placement->pinned = true;
        placement->core = logical;
        break;
    default:
        break;
    }
}

static void read_tuple(struct hpctoolkit_file *file, struct cursor *in)
{
    for (uint16_t left = cursor_be16(in); left; left--) {
        int kind = cursor_be16(in) & KIND_MASK;
        uint64_t physical = cursor_be64(in), logical = cursor_be64(in);
        if (in->overrun)
            return;
        read_identifier(file, kind, (uint32_t)physical, (uint32_t)logical);
    }
}

static bool read_sections(struct hpctoolkit_file *file, struct cursor *in, struct error *err)
{
    uint64_t starts[SECTION_COUNT];
    if (!read_footer(*in, starts))
        hpctoolkit_note_damage(file, "it is cut short or has lost its footer");
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    read_header(file, in);
    hpctoolkit_read_modules(file, enter_section(in, starts[MODULES]), modules);
    hpctoolkit_read_tree(file, enter_section(in, starts[TREE]), modules);
    hpctoolkit_read_metrics(file, enter_section(in, starts[METRICS]));
    skip_kind_names(enter_section(in, starts[KIND_NAMES]));
    read_tuple(file, enter_section(in, starts[VALUES]));
    if (in->overrun)
        return error_set(err, "it is cut short or damaged before its values, which are all lost");
    hpctoolkit_read_values(file, in);
    return true;
}

static struct hpctoolkit_file *file_new(const char *path)
{
    struct hpctoolkit_file *file = g_new0(struct hpctoolkit_file, 1);
    file->strings = g_string_chunk_new(1 << 12);
    file->damage = g_string_new(NULL);
    file->profile.facts.thread_count = 1;
    file->measurement = (struct measurement){
        .path = g_string_chunk_insert(file->strings, path),
        .process = {PROCESS_TEXTS(EMPTY_TEXT).stopped_by = "", .rank = NO_RANK, .end = END_UNKNOWN},
        .from_hpctoolkit = true,
        .profiles = &file->profile,
        .profile_count = 1,
    };
    return file;
}

void hpctoolkit_close(struct measurement *measurement)
{
    struct hpctoolkit_file *file = (struct hpctoolkit_file *)measurement;
    if (!file)
        return;
    for (uint32_t i = 0; i < file->use_count; i++)
        g_free(file->uses[i].contributions);
    g_free(file->uses);
    g_free(measurement->modules);
    g_free(measurement->metrics);
    g_free(file->profile.nodes);
    g_free(file->profile.values);
    g_free(file->node_of_id);
    key_table_clear(&file->node_ids);
    g_string_free(file->damage, TRUE);
    g_string_chunk_free(file->strings);
    g_free(file);
}

struct measurement *hpctoolkit_parse(const char *path, const void *bytes, size_t size,
                                     struct error *err)
{
    struct hpctoolkit_file *file = file_new(path);
    struct cursor in = cursor_over(bytes, size);
    if (!check_version(&in, err) || !read_sections(file, &in, err)) {
        hpctoolkit_close(&file->measurement);
        error_add_context(err, "reading %s", path);
        return NULL;
    }
    hpctoolkit_find_trace(file);
    return &file->measurement;
}
