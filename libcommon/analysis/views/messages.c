#include "libcommon/analysis/views/messages.h"

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/costs.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/keyed_values.h"

enum { SIZE_CLASSES = 65 };
enum { CALLS, SENT, RECEIVED, SECONDS, LATE_SECONDS, COLUMN_COUNT };

struct listing {
    const struct query *query;
    const struct costs *costs;
    const struct cost_column *columns[COLUMN_COUNT]; // NULL for a metric that the run lacks
    uint8_t *activities;
    struct key_table numbers; // of the lines
    uint32_t *line_of;        // by context, or NO_KEY
    GArray *lines;
};

bool messages_were_counted(const struct database *db)
{
    return metric_with_role(db, METRIC_MPI_CALLS);
}

// `whole` is a copy of the query with a `selected` of its own, and must outlive the result.
static struct costs *compute_columns(struct listing *listing, struct query *whole,
                                     struct error *err)
{
    static const enum metric_role roles[COLUMN_COUNT] = {
        METRIC_MPI_CALLS, METRIC_MPI_SENT, METRIC_MPI_RECEIVED, METRIC_REAL_TIME, METRIC_LATE_WAIT};
    const struct database *db = whole->db;
    whole->windowed = false;
    whole->metric_count = whole->formula_count = whole->selected_count = 0;
    for (uint32_t p = 0; p < db->profile_count; p++)
        whole->selected_count += whole->selected[p] = query_covers(listing->query, p);
    int positions[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++) {
        const struct db_metric *metric = metric_with_role(db, roles[i]);
        if (!metric && i == SECONDS)
            metric = metric_with_role(db, METRIC_CPU_TIME);
        positions[i] = metric ? (int)whole->metric_count : -1;
        if (metric)
            whole->metrics[whole->metric_count++] = metric;
    }
    struct costs *costs =
        costs_compute(whole, whole->expand ? SHOW_LIBRARIES : HIDE_LIBRARIES, err);
    for (int i = 0; costs && i < COLUMN_COUNT; i++)
        listing->columns[i] = positions[i] < 0 ? NULL : &costs->columns[positions[i]];
    return costs;
}

static double value_at(const struct listing *listing, int column, uint32_t context)
{
    if (listing->columns[column])
        return listing->columns[column]->inclusive[context];
    return column < SECONDS ? 0 : NAN;
}

static struct message_line *line_at(const struct listing *listing, uint32_t number)
{
    return &g_array_index(listing->lines, struct message_line, number);
}

static void add_name(struct message_line *line, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(line->names, name, g_str_equal, NULL))
        g_ptr_array_add(line->names, (char *)name);
}

// The function that was counted lies below the frames of a language's binding.
static void name_counted_calls(const struct listing *listing, struct message_line *line,
                               uint32_t frame)
{
    const struct db_context *contexts = listing->costs->contexts;
    for (uint32_t c = frame; c < contexts[frame].end; c++) {
        double below = 0;
        for (uint32_t child = c + 1; child < contexts[c].end; child = contexts[child].end)
            below += value_at(listing, CALLS, child);
        const struct db_context *called = &contexts[contexts[c].frame];
        while (called->kind == CONTEXT_INLINED)
            called = &contexts[contexts[called->parent].frame];
        if (value_at(listing, CALLS, c) > below)
            add_name(line, called->function->name);
    }
}

static struct key key_of(const struct db_context *site, uint32_t callee)
{
    uint64_t file = site->file ? site->file->index + 1 : 0;
    return (struct key){site->function->index, callee, file << 32 | site->line};
}

// Samples of a line can lie in another function than the one that was counted there: one that it
// jumped to, or hpcrun's counting. `counted` has such lines, without their callee.
static void add_call(struct listing *listing, uint32_t frame, GHashTable *counted,
                     struct key_table *places)
{
    const struct db_context *contexts = listing->costs->contexts;
    uint32_t site = listing->costs->above[frame];
    bool is_counted = value_at(listing, CALLS, frame) > 0;
    void *place = GUINT_TO_POINTER(key_table_add(places, key_of(&contexts[site], 0))), *known;
    uint32_t number = !is_counted && contexts[site].line &&
                              g_hash_table_lookup_extended(counted, place, NULL, &known)
                          ? GPOINTER_TO_UINT(known)
                          : key_table_add(&listing->numbers,
                                          key_of(&contexts[site], contexts[frame].function->index));
    if (number == listing->lines->len)
        g_array_append_vals(listing->lines,
                            &(struct message_line){site, .names = g_ptr_array_new()}, 1);
    struct message_line *line = line_at(listing, number);
    if (is_counted) {
        g_hash_table_insert(counted, place, GUINT_TO_POINTER(number));
        name_counted_calls(listing, line, frame);
    } else if (!line->names->len) {
        add_name(line, contexts[frame].function->name);
    }
    line->calls += value_at(listing, CALLS, frame);
    line->sent += value_at(listing, SENT, frame);
    line->received += value_at(listing, RECEIVED, frame);
    line->seconds += value_at(listing, SECONDS, frame);
    line->late_seconds += value_at(listing, LATE_SECONDS, frame);
    for (uint32_t c = frame; c < contexts[frame].end; c++)
        listing->line_of[c] = number;
}

static void add_calls(struct listing *listing)
{
    const struct costs *costs = listing->costs;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    AUTO(key_table_clear) struct key_table places = {0};
    for (int wants_counted = true; wants_counted >= false; wants_counted--) {
        for (uint32_t c = 1; c < costs->context_count; c++) {
            if (listing->activities[c] != ACTIVITY_MPI)
                continue;
            bool is_counted = value_at(listing, CALLS, c) > 0;
            if (is_counted == wants_counted && (is_counted || value_at(listing, SECONDS, c) > 0))
                add_call(listing, c, counted, &places);
            c = costs->contexts[c].end - 1;
        }
    }
}

// The context of a value of that kind which the query asks for, or NO_CONTEXT.
static uint32_t context_of(const struct keyed_value *value, enum key_kind kind,
                           const struct query *query, const bool *in_focus)
{
    if (value->kind != kind || value->is_named || !query_covers(query, value->profile))
        return NO_CONTEXT;
    uint32_t context = database_context(query->db, value->context_id);
    return !in_focus || in_focus[context] ? context : NO_CONTEXT;
}

static bool add_sizes(const struct listing *listing, struct error *err)
{
    OWNED(keyed_values) keyed = keyed_values_open(listing->query->db, err);
    if (!keyed)
        return false;
    g_autofree struct keyed_amounts *classes =
        g_new0(struct keyed_amounts, (size_t)listing->lines->len * SIZE_CLASSES);
    for (uint64_t i = 0; i < keyed->count; i++) {
        const struct keyed_value *value = &keyed->values[i];
        uint32_t c = context_of(value, KEY_MESSAGE_SIZE, listing->query, listing->costs->in_focus);
        if (c == NO_CONTEXT || listing->line_of[c] == NO_KEY || value->key >= SIZE_CLASSES)
            continue;
        struct keyed_amounts *sum =
            &classes[(size_t)listing->line_of[c] * SIZE_CLASSES + value->key];
        sum->count += value->amounts.count;
        sum->bytes += value->amounts.bytes;
    }
    for (size_t i = 0; i < (size_t)listing->lines->len * SIZE_CLASSES; i++) {
        struct message_line *line = line_at(listing, i / SIZE_CLASSES);
        if (!classes[i].count)
            continue;
        line->largest = (double)classes[i].bytes / (double)classes[i].count;
        line->smallest = line->messages ? line->smallest : line->largest;
        line->messages += (double)classes[i].count;
        line->bytes += (double)classes[i].bytes;
    }
    return true;
}

static int longest_first(const void *left, const void *right)
{
    const struct message_line *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds)
               ?: (a->calls < b->calls) - (a->calls > b->calls);
}

static void line_clear(void *line)
{
    g_ptr_array_unref(((struct message_line *)line)->names);
}

GArray *message_lines_of(const struct query *query, struct error *err)
{
    const struct database *db = query->db;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct message_line));
    g_array_set_clear_func(lines, line_clear);
    g_autofree uint8_t *activities = activity_classify(db);
    g_autofree uint32_t *line_of = g_new(uint32_t, db->context_count);
    memset(line_of, 0xff, db->context_count * sizeof *line_of);
    struct listing listing = {query, .activities = activities, .line_of = line_of, .lines = lines};

    g_autofree bool *covered = g_new(bool, db->profile_count);
    struct query whole = *query;
    whole.selected = covered;
    OWNED(costs) costs = compute_columns(&listing, &whole, err);
    if (!costs)
        return NULL;
    listing.costs = costs;
    add_calls(&listing);
    key_table_clear(&listing.numbers);
    if (!add_sizes(&listing, err))
        return NULL;
    g_array_sort(lines, longest_first);
    return g_steal_pointer(&lines);
}

bool message_pairs_visit(const struct query *query, message_pair_fn *visit, void *closure,
                         struct error *err)
{
    OWNED(keyed_values) keyed = keyed_values_open(query->db, err);
    OWNED(costs) outline = costs_outline(query, SHOW_LIBRARIES);
    for (uint64_t i = 0; keyed && i < keyed->count; i++) {
        const struct keyed_value *value = &keyed->values[i];
        // A program that no launcher started is rank 0.
        if (context_of(value, KEY_PEER, query, outline->in_focus) != NO_CONTEXT &&
            value->key <= INT32_MAX)
            visit((struct message_pair){MAX(query->db->profiles[value->profile].rank, 0),
                                        value->key, value->amounts.count, value->amounts.bytes},
                  closure);
    }
    return keyed;
}
