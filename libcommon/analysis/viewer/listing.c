#include "libcommon/analysis/viewer/listing.h"

#include "libcommon/analysis/viewer/row_id.h"
#include "libcommon/analysis/views/loop_words.h"

// A table sorts by either cost, so a row beyond the first page must not hide a large one.
static const double VISIBLE_PERCENT = 0.05;
enum {
    PAGE_ROWS = 1000,
    MAX_VISIBLE_ROWS = 10 * PAGE_ROWS,
    // Opening a row reads all of its contexts, which for a caller may be much of the tree.
    CONTEXTS_READ_PER_ROW = 500,
    MANY_CONTEXTS = 1000,
    MAX_LISTED_CONTEXTS = 100,
};

// The number of a row that is listed, counting from 1; else 0.
static unsigned number_of(const struct listing *listing, const struct row *row)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(listing->numbers, row));
}

static void append(struct listing *listing, struct row *row)
{
    if (number_of(listing, row) || row->depth > MAX_LISTED_DEPTH)
        return;
    g_ptr_array_add(listing->rows, row);
    g_hash_table_insert(listing->numbers, row, GUINT_TO_POINTER(listing->rows->len));
}

static void append_with_ancestors(struct listing *listing, struct row *row)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (; !number_of(listing, row); row = row->parent)
        g_ptr_array_add(missing, row);
    for (unsigned i = missing->len; i-- > 0;)
        append(listing, missing->pdata[i]);
}

struct listing *listing_new(struct analysis *analysis, enum view_kind kind)
{
    struct listing *listing = g_new(struct listing, 1);
    *listing = (struct listing){.analysis = analysis,
                                .view = analysis_view(analysis, kind),
                                .rows = g_ptr_array_new(),
                                .numbers = g_hash_table_new(NULL, NULL),
                                .found = json_array()};
    view_open(listing->view, view_root(listing->view));
    append(listing, view_root(listing->view));
    return listing;
}

void listing_free(struct listing *listing)
{
    if (!listing)
        return;
    g_ptr_array_unref(listing->rows);
    g_hash_table_unref(listing->numbers);
    json_decref(listing->found);
    g_free(listing);
}

void listing_add_found(struct listing *listing, struct row *row)
{
    while (row->depth > MAX_LISTED_DEPTH)
        row = row->parent;
    append_with_ancestors(listing, row);
    json_array_append_new(listing->found, json_integer(number_of(listing, row) - 1));
}

void listing_add_children(struct listing *listing, struct row *row, uint32_t skip)
{
    append_with_ancestors(listing, row);
    view_open(listing->view, row);
    for (uint32_t i = skip, added = 0; i < row->child_count && added < MAX_VISIBLE_ROWS; i++) {
        if (added < PAGE_ROWS || view_shows(listing->view, &row->children[i], VISIBLE_PERCENT)) {
            append(listing, &row->children[i]);
            added++;
        }
    }
}

void listing_add_with_siblings(struct listing *listing, struct row *row)
{
    append_with_ancestors(listing, row);
    for (row = row->parent; row; row = row->parent) {
        if (row->depth < MAX_LISTED_DEPTH)
            listing_add_children(listing, row, 0);
    }
}

void listing_add_hot_path(struct listing *listing, struct row *row)
{
    for (; row->depth < MAX_LISTED_DEPTH; row = row->costliest) {
        view_open(listing->view, row);
        if (!row->costliest || !view_is_hot(row->costliest))
            break;
    }
    listing_add_with_siblings(listing, row);
}

static int by_weight(const void *left, const void *right, void *start)
{
    const struct row *a = left, *b = right;
    uint32_t top = ((const struct row *)start)->depth;
    double a_weight = a->inclusive[0] / (a->depth - top);
    double b_weight = b->inclusive[0] / (b->depth - top);
    return (a_weight < b_weight) - (a_weight > b_weight);
}

bool listing_add_costliest(struct listing *listing, struct row *start, struct view_limits limits,
                           uint32_t most)
{
    g_autoptr(GSequence) waiting = g_sequence_new(NULL);
    uint64_t reading_left =
        (uint64_t)most * CONTEXTS_READ_PER_ROW + listing->analysis->costs->context_count;
    bool complete = true;
    append_with_ancestors(listing, start);
    for (struct row *row = start;; most--) {
        bool wanted = !limits.depth || row->depth - start->depth < limits.depth;
        bool opens = wanted && row->member_count <= reading_left && row->depth < MAX_LISTED_DEPTH;
        complete &= opens == wanted;
        if (opens) {
            reading_left -= row->member_count;
            view_open(listing->view, row);
        }
        for (uint32_t i = 0; opens && i < row->child_count; i++) {
            if (view_shows(listing->view, &row->children[i], limits.min_percent))
                g_sequence_insert_sorted(waiting, &row->children[i], by_weight, start);
        }
        if (g_sequence_is_empty(waiting) || most == 0)
            return complete && g_sequence_is_empty(waiting);
        GSequenceIter *next = g_sequence_get_begin_iter(waiting);
        append(listing, row = g_sequence_get(next));
        g_sequence_remove(next);
    }
}

// Many rows have the same names, and share their JSON.
struct name_cache {
    GHashTable *texts;     // by the address of the text
    GHashTable *functions; // by struct db_function
};

static void release(void *value)
{
    json_decref(value);
}

static json_t *text_of(struct name_cache *names, const char *text)
{
    json_t *value = g_hash_table_lookup(names->texts, text);
    if (!value)
        g_hash_table_insert(names->texts, (void *)text, value = json_string(text));
    return value;
}

static json_t *function_of(const struct listing *listing, struct name_cache *names,
                           const struct db_function *function)
{
    json_t *value = g_hash_table_lookup(names->functions, function);
    if (!value) {
        value = run_model_describe_function(listing->analysis->model, function);
        g_hash_table_insert(names->functions, (void *)function, value);
    }
    return value;
}

static void set_place(json_t *object, struct name_cache *names, const char *file_key,
                      const struct db_file *file, const char *line_key, uint32_t line)
{
    if (file)
        json_object_set(object, file_key, text_of(names, file->path));
    if (file && line)
        json_object_set_new(object, line_key, json_integer(line));
}

static json_t *list_contexts(const struct costs *costs, const struct row *row, uint32_t costliest)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < row->member_count; i++) {
        uint32_t c = row->members[i].context;
        if (i < MAX_LISTED_CONTEXTS || c == costliest)
            json_array_append_new(
                list, json_pack("[II]", (json_int_t)c, (json_int_t)costs->contexts[c].end - c));
    }
    return list;
}

static json_t *describe_row(const struct listing *listing, struct name_cache *names,
                            const struct row *row)
{
    json_t *object = json_object();
    if (row->parent) {
        json_object_set_new(object, "parent", json_integer(number_of(listing, row->parent) - 1));
        json_object_set_new(object, "position", json_integer(row - row->parent->children));
    }
    uint32_t id = row_id(listing->view, row);
    json_object_set_new(object, "id", json_integer(id));
    if (listing->with_contexts && view_is_tree(listing->view))
        json_object_set_new(object, "contexts", list_contexts(listing->analysis->costs, row, id));
    json_object_set(object, "kind", text_of(names, row_kind_name(row->kind)));
    if (row->kind == ROW_FUNCTION || row->kind == ROW_INLINED) {
        json_object_update(object, function_of(listing, names, row->function));
    } else {
        g_autofree char *name = row_name(row);
        json_object_set_new(object, "name", json_string(name));
        if (row->module)
            json_object_set(object, "module", text_of(names, row->module->name));
    }
    if (row->kind == ROW_LOOP && view_kind(listing->view) == VIEW_LOOPS)
        json_object_set(object, "owner", function_of(listing, names, row->function));
    if (row->kind == ROW_LOOP) {
        const struct loop_costs *loops = analysis_loops(listing->analysis);
        g_autofree char *code = loop_words(loops, loop_costs_of_row(loops, row));
        if (code)
            json_object_set_new(object, "code", json_string(code));
    }
    set_place(object, names, "file", row->file, "line", row->line);
    set_place(object, names, "callFile", row->call_file, "callLine", row->call_line);
    json_object_set_new(object, "inclusive", json_real(row->inclusive[0]));
    json_object_set_new(object, "exclusive", json_real(row->exclusive[0]));
    // Looking would read all its contexts, and a row with so many nearly always has children.
    bool is_large = !row->open && row->kind != ROW_LINE && row->member_count > MANY_CONTEXTS;
    if (is_large || view_has_children(listing->view, row))
        json_object_set_new(object, "count", json_integer(row->open ? (long)row->child_count : -1));
    if (view_is_hot(row))
        json_object_set_new(object, "hot", json_true());
    return object;
}

json_t *listing_describe(const struct listing *listing)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(NULL, NULL, NULL, release);
    g_autoptr(GHashTable) functions = g_hash_table_new_full(NULL, NULL, NULL, release);
    struct name_cache names = {texts, functions};
    json_t *rows = json_array();
    for (unsigned i = 0; i < listing->rows->len; i++)
        json_array_append_new(rows, describe_row(listing, &names, listing->rows->pdata[i]));
    json_t *answer = analysis_answer(listing->analysis, "rows", rows);
    json_object_set(answer, "found", listing->found);
    return answer;
}
