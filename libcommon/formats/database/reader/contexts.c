// The context tree, and the functions that its frames belong to.
#include "libcommon/formats/database/public_name.h"
#include "libcommon/formats/database/reader/storage.h"

#include "libcommon/formats/database/labels.h"

#include <inttypes.h>

// How structure files name a function without a symbol.
#define UNNAMED_PREFIX "<unknown procedure> 0x"

// A context whose children are being read.
struct open_context {
    uint32_t index;
    struct cursor children;
    const struct db_module *module; // of the code at this point; inlined functions lie in it
};

struct tree_reader {
    struct database *db;
    struct db_context *contexts;
    uint32_t capacity;
    uint32_t *by_id;
    GArray *stack;
    GHashTable *known_functions;
    const struct db_function **last_function; // by stored record
};

// The words after a context's record.
struct context_fields {
    uint64_t function_at, elf_addr;
    const struct db_file *file;
    const struct db_module *module;
    uint32_t line;
};

// Without a file, only their addresses tell two static functions of one name apart.
static uint64_t telling_address(const struct db_function *function)
{
    return function->file ? 0 : function->elf_addr;
}

static guint function_hash(const void *key)
{
    const struct db_function *function = key;
    return (guint)((uintptr_t)function->name * 31 + (uintptr_t)function->file * 7 +
                   (uintptr_t)function->module + telling_address(function));
}

static gboolean function_equal(const void *left, const void *right)
{
    const struct db_function *a = left, *b = right;
    return a->name == b->name && a->file == b->file && a->module == b->module &&
           telling_address(a) == telling_address(b);
}

static const struct db_function *intern_function(struct tree_reader *reader,
                                                 struct db_function wanted)
{
    struct db_function *function = g_hash_table_lookup(reader->known_functions, &wanted);
    if (!function) {
        GPtrArray *list = reader->db->storage->function_list;
        function = g_new(struct db_function, 1);
        *function = wanted;
        function->index = list->len;
        g_ptr_array_add(list, function);
        g_hash_table_add(reader->known_functions, function);
    } else if (wanted.elf_addr && !function->elf_addr) { // The body, after an inlined copy.
        function->elf_addr = wanted.elf_addr;
        function->line = wanted.line;
    }
    return function;
}

static const struct db_function *unnamed_function(struct tree_reader *reader,
                                                  const struct db_module *module, uint64_t elf_addr)
{
    g_autofree char *name = module ? g_strdup_printf("%.255s+0x%" PRIx64, module->name, elf_addr)
                                   : g_strdup("<unknown function>");
    return intern_function(
        reader, (struct db_function){
                    .name = g_string_chunk_insert_const(reader->db->storage->names, name),
                    .module = module,
                    .elf_addr = elf_addr,
                });
}

static bool find_module(const struct database *db, uint64_t at, const struct db_module **module)
{
    uint32_t index;
    *module =
        at && stored_table_index(&db->storage->modules, at, &index) ? &db->modules[index] : NULL;
    return !at || *module;
}

// Code without line information is stored with a file such as "[libm.so.6]", which is none.
static bool find_file(const struct database *db, uint64_t at, const struct db_file **file)
{
    uint32_t index;
    *file = NULL;
    if (!at || !stored_table_index(&db->storage->files, at, &index))
        return !at;
    const char *path = db->files[index].path;
    if (!(path[0] == '[' && g_str_has_suffix(path, "]")) &&
        !g_str_has_prefix(path, "<unknown file>"))
        *file = &db->files[index];
    return true;
}

// `host` is the module that an inlined function lies in, and otherwise NULL.
static const struct db_function *find_function(struct tree_reader *reader, uint64_t at,
                                               const struct db_module *host)
{
    struct database_storage *storage = reader->db->storage;
    uint32_t index;
    if (!stored_table_index(&storage->functions, at, &index))
        return NULL;
    const struct db_function **last = &reader->last_function[index];
    const struct stored_function *record = stored_table_record(&storage->functions, index);
    if (*last && (record->module_at || (*last)->module == host))
        return *last;

    struct db_function wanted = {.elf_addr = record->entry_addr, .line = record->line};
    if (!find_module(reader->db, record->module_at, &wanted.module) ||
        !find_file(reader->db, record->file_at, &wanted.file))
        return NULL;
    if (!wanted.module)
        wanted.module = host;
    if (!record->name_at)
        return *last = unnamed_function(reader, wanted.module, wanted.elf_addr);
    wanted.name = storage_name(storage, record->name_at);
    if (wanted.name && wanted.module && g_str_has_prefix(wanted.name, UNNAMED_PREFIX))
        return *last = unnamed_function(
                   reader, wanted.module,
                   g_ascii_strtoull(wanted.name + strlen(UNNAMED_PREFIX), NULL, 16));
    g_autofree char *known =
        wanted.name ? public_name(wanted.name, wanted.module ? wanted.module->name : NULL) : NULL;
    if (known)
        wanted.name = g_string_chunk_insert_const(storage->names, known);
    return *last = wanted.name ? intern_function(reader, wanted) : NULL;
}

static bool read_fields(const struct database *db, struct cursor *in,
                        const struct stored_context *record, struct context_fields *fields)
{
    struct cursor words = cursor_split(in, record->word_count * sizeof(uint64_t));
    bool found = true;
    if (record->flags & DB_HAS_FUNCTION)
        fields->function_at = cursor_u64(&words);
    if (record->flags & DB_HAS_LINE) {
        found &= find_file(db, cursor_u64(&words), &fields->file);
        fields->line = (uint32_t)cursor_u64(&words);
    }
    if (record->flags & DB_HAS_ADDRESS) {
        found &= find_module(db, cursor_u64(&words), &fields->module);
        fields->elf_addr = cursor_u64(&words);
    }
    return found && !words.overrun;
}

// Appends a context, and makes it the one whose children are read next.
static bool enter(struct tree_reader *reader, struct db_context context, uint64_t children_at,
                  uint64_t children_size)
{
    struct database *db = reader->db;
    const uint8_t *children = stored_records(&db->storage->meta, children_at, children_size, 1);
    // Ids are unique, so a cycle ends here too.
    if (!children || context.id >= db->id_count || reader->by_id[context.id] != NO_CONTEXT ||
        db->context_count == reader->capacity)
        return false;
    struct open_context open = {
        .index = db->context_count++,
        .children = cursor_over(children, children_size),
        .module = context.function->module,
    };
    bool is_lexical = context.kind == CONTEXT_LOOP || context.kind == CONTEXT_LINE;
    context.frame = is_lexical ? reader->contexts[context.parent].frame : open.index;
    reader->contexts[open.index] = context;
    reader->by_id[context.id] = open.index;
    g_array_append_val(reader->stack, open);
    return true;
}

static bool read_child(struct tree_reader *reader, struct open_context *parent)
{
    const struct stored_context *record =
        (const void *)cursor_take(&parent->children, sizeof *record);
    struct context_fields fields = {0};
    if (!record || !read_fields(reader->db, &parent->children, record, &fields))
        return false;

    const struct db_context *above = &reader->contexts[parent->index];
    struct db_context context = {.parent = parent->index, .id = record->id};
    if (record->relation == DB_INSIDE && record->lexical_type != DB_FUNCTION) {
        bool is_placed = record->flags & DB_HAS_LINE; // An instruction belongs to the line above.
        context.kind = record->lexical_type == DB_LOOP ? CONTEXT_LOOP : CONTEXT_LINE;
        context.function = above->function;
        context.file = is_placed || context.kind == CONTEXT_LOOP ? fields.file : above->file;
        context.line = is_placed || context.kind == CONTEXT_LOOP ? fields.line : above->line;
        context.elf_addr = context.kind == CONTEXT_LOOP ? fields.elf_addr : 0;
    } else {
        context.kind = record->relation == DB_INLINED ? CONTEXT_INLINED : CONTEXT_CALL;
        const struct db_module *host = context.kind == CONTEXT_INLINED ? parent->module : NULL;
        context.function = fields.function_at
                               ? find_function(reader, fields.function_at, host)
                               : unnamed_function(reader, fields.module, fields.elf_addr);
    }
    return context.function && enter(reader, context, record->children_at, record->children_size);
}

static const struct db_function *named_function(struct tree_reader *reader, const char *name)
{
    return intern_function(reader, (struct db_function){.name = name});
}

// HPCToolkit files its idle OpenMP workers with the partial paths, though theirs are whole.
static bool holds_only_idling(const struct db_context *contexts, uint32_t entry)
{
    uint32_t first = entry + 1;
    return first < contexts[entry].end && contexts[first].end == contexts[entry].end &&
           g_str_equal(contexts[first].function->name, LABEL_OMP_IDLE);
}

static bool read_entry(struct tree_reader *reader, const struct stored_entry *entry)
{
    static const char *const names[] = {[DB_ENTRY_UNKNOWN] = ENTRY_NAME_PARTIAL,
                                        [DB_ENTRY_MAIN] = ENTRY_NAME_MAIN,
                                        [DB_ENTRY_THREAD] = ENTRY_NAME_THREAD};
    const char *name = entry->kind < DB_ENTRY_KIND_COUNT
                           ? names[entry->kind]
                           : storage_name(reader->db->storage, entry->name_at);
    if (!name)
        return false;
    struct db_context context = {
        .kind = CONTEXT_ENTRY, .function = named_function(reader, name), .id = entry->id};
    uint32_t index = reader->db->context_count;
    if (!enter(reader, context, entry->children_at, entry->children_size))
        return false;

    GArray *stack = reader->stack;
    while (stack->len) {
        struct open_context *top = &g_array_index(stack, struct open_context, stack->len - 1);
        if (cursor_left(&top->children) == 0) {
            reader->contexts[top->index].end = reader->db->context_count;
            g_array_set_size(stack, stack->len - 1);
        } else if (!read_child(reader, top)) {
            return false;
        }
    }
    if (entry->kind == DB_ENTRY_UNKNOWN && holds_only_idling(reader->contexts, index))
        reader->contexts[index].function = named_function(reader, ENTRY_NAME_THREAD);
    return true;
}

// A function of glibc is often a wrapper and a worker, which have the same public name.
static void link_namesakes(GPtrArray *functions)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < functions->len; i++) {
        struct db_function *function = functions->pdata[i];
        if (!function->elf_addr || !function->module || !module_is_glibc(function->module->name))
            continue;
        const struct db_function *first = g_hash_table_lookup(by_name, function->name);
        if (first && first->module == function->module)
            function->namesake = first;
        else
            g_hash_table_insert(by_name, (char *)function->name, function);
    }
}

static bool read_tree(struct tree_reader *reader)
{
    const struct stored_file *meta = &reader->db->storage->meta;
    const struct stored_contexts_header *header =
        STORED_HEADER(meta, stored_contexts_header, DB_META_CONTEXTS);
    if (!header)
        return false;
    struct stored_table entries = {header->entries_at, header->count, header->record_size, NULL};
    if (!stored_table_find(meta, &entries, sizeof(struct stored_entry)))
        return false;

    reader->contexts[ROOT_CONTEXT].function = named_function(reader, "<total>");
    reader->by_id[DB_GLOBAL_CONTEXT] = ROOT_CONTEXT;
    reader->db->context_count = 1;
    for (uint32_t i = 0; i < entries.count; i++) {
        if (!read_entry(reader, stored_table_record(&entries, i)))
            return false;
    }
    reader->contexts[ROOT_CONTEXT].end = reader->db->context_count;
    link_namesakes(reader->db->storage->function_list);
    return true;
}

bool read_contexts(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    uint64_t most_contexts = storage->meta.map.size / sizeof(struct stored_context) + 1;
    if (most_contexts + storage->slots.count >= NO_CONTEXT)
        return error_set(err, "the database has over %u contexts", NO_CONTEXT);
    // An id has a slot in cct.db, unless it is one of the last and has no values.
    db->id_count = (uint32_t)most_contexts + storage->slots.count;

    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(struct open_context));
    g_autoptr(GHashTable) known_functions = g_hash_table_new(function_hash, function_equal);
    g_autofree const struct db_function **last_function =
        g_new0(const struct db_function *, storage->functions.count);
    struct tree_reader reader = {
        .db = db,
        .contexts = storage_allocate(storage, most_contexts, sizeof(struct db_context)),
        .capacity = (uint32_t)most_contexts,
        .by_id = storage_allocate(storage, db->id_count, sizeof(uint32_t)),
        .stack = stack,
        .known_functions = known_functions,
        .last_function = last_function,
    };
    memset(reader.by_id, 0xff, db->id_count * sizeof(uint32_t));
    if (!read_tree(&reader))
        return stored_file_damaged(&storage->meta, "context tree", err);

    db->contexts = reader.contexts;
    db->context_by_id = reader.by_id;
    db->functions = (const struct db_function *const *)storage->function_list->pdata;
    db->function_count = storage->function_list->len;
    return true;
}
