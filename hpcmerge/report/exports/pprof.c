// Protocol buffers that follow each other are read as one, so every record is written at once as a
// profile of its own.
#include "hpcmerge/report/exports/pprof.h"

#include "hpcmerge/report/common/printable.h"
#include "hpcmerge/report/exports/pprof.pb-c.h"
#include "libcommon/analysis/views/stacks.h"
#include "libcommon/base/containers/key_table.h"

#include <math.h>
#include <zlib.h>

// A line of a function, inlined at the location `outer` unless that is 0.
struct location {
    Pprof__Line line;
    uint32_t outer, mapping_id;
};

// By context, once it has a location.
struct link {
    uint32_t location_id;
    uint32_t next; // the site in the machine frame above, or ROOT_CONTEXT
};

struct writer {
    ProtobufCBuffer sink; // first, so that the sink leads back here
    gzFile out;
    const struct database *db;
    const struct stack_top *stacks;
    struct link *links;
    GHashTable *string_ids;
    struct key_table function_keys, location_keys; // by id - 1
    GArray *locations;                             // by id - 1
    uint32_t *mapping_ids, mapping_count;
};

static void append(ProtobufCBuffer *sink, size_t size, const uint8_t *bytes)
{
    gzwrite(((struct writer *)sink)->out, bytes, size);
}

#define EMIT(writer, field, item)                                                                  \
    do {                                                                                           \
        Pprof__Profile part = PPROF__PROFILE__INIT;                                                \
        __typeof__(item) only = (item);                                                            \
        part.n_##field = 1;                                                                        \
        part.field = &only;                                                                        \
        pprof__profile__pack_to_buffer(&part, &(writer)->sink);                                    \
    } while (0)

// `text` must outlive the writer.
static int64_t string_id(struct writer *writer, const char *text)
{
    void *id;
    if (g_hash_table_lookup_extended(writer->string_ids, text, NULL, &id))
        return GPOINTER_TO_UINT(id);
    g_autoptr(GString) printable = g_string_new(NULL); // pprof prints names as they are
    printable_append(printable, text);
    EMIT(writer, strings, printable->str);
    guint count = g_hash_table_size(writer->string_ids);
    g_hash_table_insert(writer->string_ids, (char *)text, GUINT_TO_POINTER(count));
    return count;
}

static uint32_t mapping_id(struct writer *writer, const struct db_module *module)
{
    if (!module)
        return 0;
    if (!writer->mapping_ids[module->index]) {
        Pprof__Mapping mapping = PPROF__MAPPING__INIT;
        mapping.id = writer->mapping_ids[module->index] = ++writer->mapping_count;
        mapping.path = string_id(writer, module->path);
        mapping.has_functions = mapping.has_files = mapping.has_lines = mapping.has_inlining = true;
        EMIT(writer, mappings, &mapping);
    }
    return writer->mapping_ids[module->index];
}

// pprof keeps the file with the function, so a function with lines in two files is two.
static uint32_t function_id(struct writer *writer, const struct db_context *context)
{
    const struct db_function *source = context->function;
    const struct db_file *file = context->file ? context->file : source->file;
    uint32_t known = writer->function_keys.count;
    struct key key = {.value = (uintptr_t)file, .parent = source->index};
    uint32_t id = key_table_add(&writer->function_keys, key) + 1;
    if (id > known) {
        Pprof__Function function = PPROF__FUNCTION__INIT;
        function.id = id;
        function.name = string_id(writer, source->name);
        function.file = file ? string_id(writer, file->path) : 0;
        function.first_line = file == source->file ? source->line : 0;
        EMIT(writer, functions, &function);
    }
    return id;
}

static struct location *location_at(const struct writer *writer, uint32_t id)
{
    return &g_array_index(writer->locations, struct location, id - 1);
}

static uint32_t location_id(struct writer *writer, const struct db_context *context, uint32_t outer)
{
    struct location added = {PPROF__LINE__INIT, outer, 0};
    added.line.function_id = function_id(writer, context);
    added.line.line = context->line;
    struct key key = {.value = added.line.function_id << 32 | context->line, .parent = outer};
    uint32_t id = key_table_add(&writer->location_keys, key) + 1;
    if (id <= writer->locations->len)
        return id;
    added.mapping_id = outer ? location_at(writer, outer)->mapping_id
                             : mapping_id(writer, context->function->module);
    g_array_append_val(writer->locations, added);

    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (uint32_t at = id; at; at = location_at(writer, at)->outer)
        g_ptr_array_add(lines, &location_at(writer, at)->line);
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = id;
    location.mapping_id = added.mapping_id;
    location.n_lines = lines->len;
    location.lines = (Pprof__Line **)lines->pdata;
    EMIT(writer, locations, &location);
    return id;
}

// The site's caller must have its link.
static void link_site(struct writer *writer, uint32_t site)
{
    const struct db_context *context = &writer->db->contexts[site];
    const struct db_context *frame = &writer->db->contexts[context->frame];
    uint32_t caller = stacks_caller(writer->db, writer->stacks, site);
    bool inlined = frame->kind == CONTEXT_INLINED && caller == frame->parent;
    struct link above = inlined ? writer->links[caller] : (struct link){.next = caller};
    writer->links[site] =
        (struct link){location_id(writer, context, above.location_id), above.next};
}

static void write_quantities(struct writer *writer, const struct costs *costs)
{
    static const char *const units[] = {
        [UNIT_COUNT] = "count", [UNIT_SECONDS] = "nanoseconds", [UNIT_BYTES] = "bytes"};
    string_id(writer, "");
    for (unsigned i = 0; i < costs->column_count; i++) {
        Pprof__Quantity quantity = PPROF__QUANTITY__INIT;
        quantity.name = string_id(writer, costs->columns[i].metric->name);
        quantity.unit = string_id(writer, units[costs->columns[i].metric->unit]);
        EMIT(writer, quantities, &quantity);
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.default_quantity = string_id(writer, costs->columns[0].metric->name);
    pprof__profile__pack_to_buffer(&part, &writer->sink);
}

// pprof takes the first mapping for the program.
static void write_program(struct writer *writer)
{
    for (uint32_t i = 0; i < writer->db->function_count; i++) {
        if (g_str_equal(writer->db->functions[i]->name, "main"))
            mapping_id(writer, writer->db->functions[i]->module);
    }
}

// For each context, a value for each column. Free with g_free.
static int64_t *gather_values(const struct writer *writer, const struct costs *costs)
{
    int64_t *values = g_new0(int64_t, (size_t)costs->context_count * costs->column_count);
    g_autofree double *sums = g_new(double, costs->context_count);
    for (unsigned i = 0; i < costs->column_count; i++) {
        const struct cost_column *column = &costs->columns[i];
        memset(sums, 0, costs->context_count * sizeof *sums);
        for (uint32_t c = 0; c < costs->context_count; c++)
            sums[writer->stacks[c].site] += column->own[c];
        double scale = column->metric->unit == UNIT_SECONDS ? 1e9 : 1;
        for (size_t c = 0; c < costs->context_count; c++)
            values[c * costs->column_count + i] = llround(sums[c] * scale);
    }
    return values;
}

static void write_sample(struct writer *writer, uint32_t site, GArray *path, Pprof__Sample *sample)
{
    g_array_set_size(path, 0);
    for (uint32_t at = site; at != ROOT_CONTEXT && !writer->links[at].location_id;
         at = stacks_caller(writer->db, writer->stacks, at))
        g_array_append_vals(path, &(uint64_t){at}, 1);
    for (guint i = path->len; i > 0; i--)
        link_site(writer, g_array_index(path, uint64_t, i - 1));

    g_array_set_size(path, writer->stacks[site].depth);
    sample->location_ids = (uint64_t *)path->data;
    sample->n_location_ids = 0;
    for (uint32_t at = site; at != ROOT_CONTEXT; at = writer->links[at].next)
        sample->location_ids[sample->n_location_ids++] = writer->links[at].location_id;
    EMIT(writer, samples, sample);
}

static void write_samples(struct writer *writer, const struct costs *costs)
{
    static const int64_t zeros[MAX_METRICS];
    g_autofree int64_t *values = gather_values(writer, costs);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_values = costs->column_count;
    for (uint32_t site = 0; site < costs->context_count; site++) {
        sample.values = values + site * sample.n_values;
        if (memcmp(sample.values, zeros, sample.n_values * sizeof *values) != 0)
            write_sample(writer, site, path, &sample);
    }
}

bool pprof_write(const struct report *report, FILE *out, struct error *err)
{
    if (report->query->formula_count > 0)
        return error_set(err, "pprof adds values up, so it cannot show a formula");
    const struct database *db = report->db;
    g_autofree struct stack_top *stacks = stacks_compute(report->query, report->depth);
    g_autofree struct link *links = g_new0(struct link, db->context_count);
    g_autofree uint32_t *mapping_ids = g_new0(uint32_t, db->module_count);
    g_autoptr(GHashTable) string_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(struct location));
    struct writer writer = {
        .sink = {append},
        .out = gzdopen(dup(fileno(out)), "w1"),
        .db = db,
        .stacks = stacks,
        .links = links,
        .string_ids = string_ids,
        .locations = locations,
        .mapping_ids = mapping_ids,
    };
    write_quantities(&writer, report->costs);
    write_program(&writer);
    write_samples(&writer, report->costs);
    key_table_clear(&writer.function_keys);
    key_table_clear(&writer.location_keys);
    return gzclose(writer.out) == Z_OK || error_from_errno(err, "cannot write the profile");
}
