#include "libcommon/formats/database/writer/meta_writer.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/formats/database/escape.h"
#include "libcommon/formats/database/writer/frame.h"

#include <fcntl.h>

enum { MAX_WORDS = 4, LEXICAL_BIT = 0 };

// The file is built in memory, each record after all that it points to.
struct builder {
    const struct meta_contents *contents;
    GString *bytes;
    struct stored_section sections[DB_META_SECTION_COUNT];
    GHashTable *string_at, *module_at, *file_at; // by the label's string
    uint64_t *function_at;                       // by label
};

static const char *const kind_names[DB_KIND_COUNT] = {
    "SUMMARY", "NODE", "RANK", "THREAD", "GPUDEVICE", "GPUCONTEXT", "GPUSTREAM", "CORE",
};
static const char *const entry_names[DB_ENTRY_KIND_COUNT] = {
    "unknown entry",
    "main thread",
    "application thread",
};

// Returns the offset of `size` zeroed bytes.
static uint64_t reserve(struct builder *meta, size_t size)
{
    size_t old_size = meta->bytes->len, at = align_up(old_size, 8);
    g_string_set_size(meta->bytes, at + size);
    memset(meta->bytes->str + old_size, 0, at + size - old_size);
    return at;
}

static void put(struct builder *meta, uint64_t at, const void *record, size_t size)
{
    memcpy(meta->bytes->str + at, record, size);
}

static uint64_t append(struct builder *meta, const void *record, size_t size)
{
    uint64_t at = reserve(meta, size);
    put(meta, at, record, size);
    return at;
}

static uint64_t append_string(struct builder *meta, const char *stored)
{
    uint64_t at = meta->bytes->len;
    g_string_append_len(meta->bytes, stored, (gssize)strlen(stored) + 1);
    return at;
}

static uint64_t append_name(struct builder *meta, const char *name)
{
    g_autofree char *stored = name_escape(name);
    return append_string(meta, stored);
}

static void begin_section(struct builder *meta, enum db_meta_section section, size_t header_size)
{
    meta->sections[section].at = reserve(meta, header_size);
}

static void end_section(struct builder *meta, enum db_meta_section section, const void *header,
                        size_t header_size)
{
    put(meta, meta->sections[section].at, header, header_size);
    meta->sections[section].size = meta->bytes->len - meta->sections[section].at;
}

static void build_general(struct builder *meta)
{
    struct stored_general header;
    begin_section(meta, DB_META_GENERAL, sizeof header);
    header.title_at = append_name(meta, meta->contents->title);
    header.description_at = append_name(meta, meta->contents->description);
    end_section(meta, DB_META_GENERAL, &header, sizeof header);
}

static void build_kinds(struct builder *meta)
{
    struct stored_kinds_header header = {.count = DB_KIND_COUNT};
    uint64_t names_at[DB_KIND_COUNT];
    begin_section(meta, DB_META_KINDS, sizeof header);
    header.names_at = reserve(meta, sizeof names_at);
    for (int kind = 0; kind < DB_KIND_COUNT; kind++)
        names_at[kind] = append_string(meta, kind_names[kind]);
    put(meta, header.names_at, names_at, sizeof names_at);
    end_section(meta, DB_META_KINDS, &header, sizeof header);
}

static uint64_t append_scopes(struct builder *meta)
{
    struct stored_scope scopes[VALUE_SCOPE_COUNT] = {
        [VALUE_POINT] = {.type = DB_SCOPE_POINT, .propagation_bit = DB_NO_PROPAGATION_BIT},
        [VALUE_FUNCTION] = {.type = DB_SCOPE_TRANSITIVE, .propagation_bit = LEXICAL_BIT},
        [VALUE_LEX_AWARE] = {.type = DB_SCOPE_CUSTOM, .propagation_bit = DB_NO_PROPAGATION_BIT},
        [VALUE_EXECUTION] = {.type = DB_SCOPE_EXECUTION, .propagation_bit = DB_NO_PROPAGATION_BIT},
    };
    for (int scope = 0; scope < VALUE_SCOPE_COUNT; scope++)
        scopes[scope].name_at = append_string(meta, value_scope_names[scope]);
    return append(meta, scopes, sizeof scopes);
}

static struct stored_metric_entry append_metric(struct builder *meta, uint32_t index,
                                                uint64_t scopes_at)
{
    const struct metric_list *metrics = meta->contents->metrics;
    struct stored_metric_entry metric = {.name_at = append_name(meta, metrics->entries[index].name),
                                         .instance_count = VALUE_SCOPE_COUNT};
    struct stored_instance instances[VALUE_SCOPE_COUNT];
    struct stored_summary summaries[STAT_COUNT * VALUE_SCOPE_COUNT];
    for (int scope = 0; scope < VALUE_SCOPE_COUNT; scope++)
        instances[scope] =
            (struct stored_instance){.scope_at = scopes_at + scope * sizeof(struct stored_scope),
                                     .metric_id = value_id(index, scope)};
    for (int statistic = 0; statistic < STAT_COUNT; statistic++) {
        if (!metric_list_has(metrics, statistic))
            continue;
        uint64_t formula_at = append_string(meta, statistic_definitions[statistic].formula);
        for (int scope = 0; scope < VALUE_SCOPE_COUNT; scope++)
            summaries[metric.summary_count++] = (struct stored_summary){
                .scope_at = instances[scope].scope_at,
                .formula_at = formula_at,
                .combine = statistic_definitions[statistic].combine,
                .metric_id = statistic_id(metrics, statistic, instances[scope].metric_id)};
    }
    metric.instances_at = append(meta, instances, sizeof instances);
    metric.summaries_at = append(meta, summaries, metric.summary_count * sizeof *summaries);
    return metric;
}

static void build_metrics(struct builder *meta)
{
    struct stored_metrics_header header = {
        .metric_count = meta->contents->metrics->count,
        .metric_size = sizeof(struct stored_metric_entry),
        .instance_size = sizeof(struct stored_instance),
        .summary_size = sizeof(struct stored_summary),
        .scope_count = VALUE_SCOPE_COUNT,
        .scope_size = sizeof(struct stored_scope),
    };
    begin_section(meta, DB_META_METRICS, sizeof header);
    header.metrics_at = reserve(meta, header.metric_count * sizeof(struct stored_metric_entry));
    header.scopes_at = append_scopes(meta);
    for (uint32_t i = 0; i < header.metric_count; i++) {
        struct stored_metric_entry metric = append_metric(meta, i, header.scopes_at);
        put(meta, header.metrics_at + i * sizeof metric, &metric, sizeof metric);
    }
    end_section(meta, DB_META_METRICS, &header, sizeof header);
}

static uint64_t offset_in(GHashTable *table, const char *key)
{
    return key ? GPOINTER_TO_SIZE(g_hash_table_lookup(table, key)) : 0;
}

static uint64_t share_string(struct builder *meta, char *stored)
{
    uint64_t at = offset_in(meta->string_at, stored);
    if (!at)
        at = append_string(meta, stored);
    g_hash_table_insert(meta->string_at, stored, GSIZE_TO_POINTER(at));
    return at;
}

char *meta_copy_path(const char *file)
{
    g_autofree char *path = g_build_filename(DB_SOURCE_FOLDER, file, NULL);
    return name_escape(path);
}

static bool is_copied(const struct builder *meta, const char *file)
{
    return meta->contents->copied_files &&
           g_hash_table_contains(meta->contents->copied_files, file);
}

// The first call for a string adds it, and so must come within the strings section.
static uint64_t name_at(struct builder *meta, const char *name)
{
    return name ? share_string(meta, name_escape(name)) : 0;
}

static uint64_t file_name_at(struct builder *meta, const char *file)
{
    return file && is_copied(meta, file) ? share_string(meta, meta_copy_path(file))
                                         : name_at(meta, file);
}

static void build_strings(struct builder *meta)
{
    const struct context_tree *tree = meta->contents->tree;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    begin_section(meta, DB_META_STRINGS, 0);
    for (int kind = 0; kind < DB_ENTRY_KIND_COUNT; kind++)
        name_at(meta, entry_names[kind]);
    for (uint32_t i = 0; i < tree->label_count; i++) {
        const struct context_label *label = &tree->labels[i];
        name_at(meta, label->name);
        if (label->module && g_hash_table_add(names, (char *)label->module))
            name_at(meta, label->module);
        if (label->file && g_hash_table_add(files, (char *)label->file))
            file_name_at(meta, label->file);
    }
    end_section(meta, DB_META_STRINGS, "", 0);
}

static struct stored_table_header begin_table(struct builder *meta, enum db_meta_section section,
                                              uint16_t record_size)
{
    begin_section(meta, section, sizeof(struct stored_table_header));
    return (struct stored_table_header){.records_at = reserve(meta, 0), .record_size = record_size};
}

static void build_paths(struct builder *meta, enum db_meta_section section, GHashTable *record_at)
{
    const struct context_tree *tree = meta->contents->tree;
    struct stored_table_header header = begin_table(meta, section, sizeof(struct stored_path));
    bool files = section == DB_META_FILES;
    for (uint32_t i = 0; i < tree->label_count; i++) {
        const char *path = files ? tree->labels[i].file : tree->labels[i].module;
        if (!path || offset_in(record_at, path))
            continue;
        struct stored_path record = {
            .flags = files && is_copied(meta, path) ? DB_FILE_COPIED : 0,
            .path_at = files ? file_name_at(meta, path) : name_at(meta, path),
        };
        g_hash_table_insert(record_at, (char *)path,
                            GSIZE_TO_POINTER(append(meta, &record, sizeof record)));
        header.count++;
    }
    end_section(meta, section, &header, sizeof header);
}

static void build_functions(struct builder *meta)
{
    const struct context_tree *tree = meta->contents->tree;
    struct stored_table_header header =
        begin_table(meta, DB_META_FUNCTIONS, sizeof(struct stored_function));
    for (uint32_t i = 0; i < tree->label_count; i++) {
        const struct context_label *label = &tree->labels[i];
        if (!label->name)
            continue;
        struct stored_function record = {
            .name_at = name_at(meta, label->name),
            .module_at = offset_in(meta->module_at, label->module),
            .entry_addr = label->elf_addr,
            .file_at = offset_in(meta->file_at, label->file),
            .line = label->line,
        };
        meta->function_at[i] = append(meta, &record, sizeof record);
        header.count++;
    }
    end_section(meta, DB_META_FUNCTIONS, &header, sizeof header);
}

// A context's record, but for its id and its children.
struct pattern {
    struct stored_context record;
    uint64_t words[MAX_WORDS];
};

static struct pattern pattern_for(const struct builder *meta, uint32_t index)
{
    const struct context_label *label = &meta->contents->tree->labels[index];
    struct pattern pattern = {
        .record = {.relation = label->relation,
                   .lexical_type = label->type,
                   .propagation_mask = (label->relation == DB_INSIDE) << LEXICAL_BIT}};
    struct stored_context *record = &pattern.record;
    if (label->type == DB_FUNCTION) {
        record->flags = DB_HAS_FUNCTION;
        pattern.words[record->word_count++] = meta->function_at[index];
    }
    if (label->type == DB_LOOP || label->type == DB_LINE) {
        record->flags = DB_HAS_LINE;
        pattern.words[record->word_count++] = offset_in(meta->file_at, label->file);
        pattern.words[record->word_count++] = label->line;
    }
    if (label->type == DB_LOOP || label->type == DB_INSTRUCTION) {
        record->flags |= DB_HAS_ADDRESS;
        pattern.words[record->word_count++] = offset_in(meta->module_at, label->module);
        pattern.words[record->word_count++] = label->elf_addr;
    }
    return pattern;
}

static size_t record_size(const struct context_tree *tree, const struct pattern *patterns,
                          uint32_t id)
{
    if (tree->parent[id] == DB_GLOBAL_CONTEXT)
        return sizeof(struct stored_entry);
    return sizeof(struct stored_context) +
           patterns[tree->label[id]].record.word_count * sizeof(uint64_t);
}

static void put_context(struct builder *meta, struct pattern pattern, uint32_t id, uint64_t at,
                        struct stored_section children)
{
    const struct context_tree *tree = meta->contents->tree;
    if (tree->parent[id] == DB_GLOBAL_CONTEXT) {
        enum db_entry_kind kind = tree->labels[tree->label[id]].entry;
        struct stored_entry entry = {children.size, children.at, id, kind,
                                     .name_at = name_at(meta, entry_names[kind])};
        put(meta, at, &entry, sizeof entry);
        return;
    }
    pattern.record.children_size = children.size;
    pattern.record.children_at = children.at;
    pattern.record.id = id;
    put(meta, at, &pattern, sizeof pattern.record + pattern.record.word_count * sizeof(uint64_t));
}

static void build_contexts(struct builder *meta)
{
    const struct context_tree *tree = meta->contents->tree;
    g_autofree struct pattern *patterns = g_new0(struct pattern, tree->label_count);
    for (uint32_t i = 0; i < tree->label_count; i++)
        patterns[i] = pattern_for(meta, i);
    // First the size of each context's children, and from its turn on where the next of them goes.
    g_autofree uint64_t *children = g_new0(uint64_t, tree->count);
    uint64_t total = 0;
    for (uint32_t id = 1; id < tree->count; id++) {
        children[tree->parent[id]] += record_size(tree, patterns, id);
        total += record_size(tree, patterns, id);
    }

    struct stored_contexts_header header = {
        .count = (uint16_t)(children[DB_GLOBAL_CONTEXT] / sizeof(struct stored_entry)),
        .record_size = sizeof(struct stored_entry)};
    begin_section(meta, DB_META_CONTEXTS, sizeof header);
    uint64_t free_at = header.entries_at = reserve(meta, total);
    for (uint32_t id = 0; id < tree->count; id++) {
        struct stored_section own = {.size = children[id], .at = children[id] ? free_at : 0};
        children[id] = free_at;
        free_at += own.size;
        if (id == DB_GLOBAL_CONTEXT)
            continue;
        put_context(meta, patterns[tree->label[id]], id, children[tree->parent[id]], own);
        children[tree->parent[id]] += record_size(tree, patterns, id);
    }
    end_section(meta, DB_META_CONTEXTS, &header, sizeof header);
}

static bool save(const struct builder *meta, const char *database, struct error *err)
{
    g_autofree char *path = g_build_filename(database, DB_META_FILE, NULL);
    AUTO(shared_file_close) struct shared_file file = {0};
    if (!shared_file_create(path, 0, err) || !shared_file_open(&file, path, O_WRONLY, err))
        return false;
    shared_file_write(&file, meta->bytes->str, meta->bytes->len, 0);
    frame_write(&file, DB_META_TAG, DB_META_FOOTER, meta->sections, DB_META_SECTION_COUNT,
                meta->bytes->len);
    return shared_file_finish(&file, err);
}

bool meta_write(const struct meta_contents *contents, const char *database, struct error *err)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GHashTable) string_at = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) module_at = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) file_at = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree uint64_t *function_at = g_new0(uint64_t, contents->tree->label_count);
    struct builder meta = {contents, bytes, {{0}}, string_at, module_at, file_at, function_at};
    reserve(&meta, frame_header_size(DB_META_SECTION_COUNT));
    build_general(&meta);
    build_kinds(&meta);
    build_metrics(&meta);
    build_strings(&meta);
    build_paths(&meta, DB_META_MODULES, module_at);
    build_paths(&meta, DB_META_FILES, file_at);
    build_functions(&meta);
    build_contexts(&meta);
    return save(&meta, database, err);
}
