#include "libcommon/analysis/views/view.h"

#include "libcommon/analysis/views/gather.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_GROUPS = 8 }; // below this, a search is cheaper than a hash table

struct view {
    const struct costs *costs;
    enum view_kind kind;
    double *exclusive[MAX_METRICS]; // by context
    struct callers *callers;        // see gather.h
    struct row root;
    double root_inclusive[MAX_METRICS], root_exclusive[MAX_METRICS];
    GArray *candidates, *groups; // scratch of view_open
};

struct group {
    const struct candidate *first;
    uint32_t size;
    struct row_member *next_member;
};

// A frame's cost without its calls; a loop's without its calls and inner loops.
static double *find_exclusive(const struct costs *costs, enum view_kind kind,
                              const struct cost_column *column)
{
    const double *own = column->own;
    const struct db_context *contexts = costs->contexts;
    double *exclusive = g_new0(double, costs->context_count);
    g_autofree uint32_t *loop = g_new0(uint32_t, costs->context_count);
    for (uint32_t c = 0; c < costs->context_count; c++) {
        enum context_kind is = contexts[c].kind;
        if (is == CONTEXT_LOOP)
            loop[c] = c;
        else if (kind == VIEW_LOOPS && costs_loop_partner(costs, c))
            loop[c] = costs_loop_partner(costs, c);
        else if (is == CONTEXT_LINE || (is == CONTEXT_INLINED && kind == VIEW_LOOPS))
            loop[c] = loop[costs->above[c]];
        // A hidden loop's own instructions were charged to the calling line, and so to its loop.
        if (kind == VIEW_LOOPS && costs->hidden[c] && costs_is_users_loop(costs, c)) {
            uint32_t outer = loop[costs->above[c]];
            exclusive[c] = costs_hidden_part(costs, column, c);
            if (outer)
                exclusive[outer] = cost_difference(exclusive[outer], exclusive[c]);
        }
        if (own[c] == 0)
            continue;
        exclusive[contexts[c].frame] += own[c];
        if (loop[c])
            exclusive[loop[c]] += own[c];
        if (is == CONTEXT_LINE)
            exclusive[c] += own[c];
    }
    return exclusive;
}

struct view *view_new(const struct costs *costs, enum view_kind kind)
{
    static const struct row_member root_member = {ROOT_CONTEXT, ROOT_CONTEXT};
    struct view *view = g_new0(struct view, 1);
    view->costs = costs;
    view->kind = kind;
    view->callers = kind == VIEW_BOTTOM_UP ? callers_find(costs) : NULL;
    view->candidates = g_array_new(false, false, sizeof(struct candidate));
    view->groups = g_array_new(false, false, sizeof(struct group));
    for (unsigned i = 0; i < costs->column_count; i++) {
        view->exclusive[i] = find_exclusive(costs, kind, &costs->columns[i]);
        view->root_inclusive[i] = costs->columns[i].inclusive[ROOT_CONTEXT];
        view->root_exclusive[i] = costs->columns[i].own[ROOT_CONTEXT];
    }
    view->root = (struct row){
        .function = costs->contexts[ROOT_CONTEXT].function,
        .inclusive = view->root_inclusive,
        .exclusive = view->root_exclusive,
        .members = &root_member,
        .member_count = 1,
    };
    return view;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    view_close(&view->root);
    for (unsigned i = 0; i < MAX_METRICS; i++)
        g_free(view->exclusive[i]);
    callers_free(view->callers);
    g_array_unref(view->candidates);
    g_array_unref(view->groups);
    g_free(view);
}

const struct costs *view_costs(const struct view *view)
{
    return view->costs;
}

enum view_kind view_kind(const struct view *view)
{
    return view->kind;
}

struct row *view_root(struct view *view)
{
    return &view->root;
}

static guint candidate_hash(const void *candidate)
{
    const struct row_key *key = &((const struct candidate *)candidate)->key;
    return (guint)(((uintptr_t)key->item >> 3) * 31 + ((uintptr_t)key->file >> 3) * 8191 +
                   key->line * 131071 + key->elf_addr);
}

static gboolean candidate_equal(const void *a, const void *b)
{
    return memcmp(&((const struct candidate *)a)->key, &((const struct candidate *)b)->key,
                  sizeof(struct row_key)) == 0;
}

static void group_candidates(GArray *candidates, GArray *groups)
{
    g_autoptr(GHashTable) firsts =
        candidates->len > FEW_GROUPS ? g_hash_table_new(candidate_hash, candidate_equal) : NULL;
    g_array_set_size(groups, 0);
    for (unsigned i = 0; i < candidates->len; i++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        const struct candidate *first = firsts ? g_hash_table_lookup(firsts, candidate) : NULL;
        for (unsigned g = 0; !firsts && !first && g < groups->len; g++) {
            if (candidate_equal(g_array_index(groups, struct group, g).first, candidate))
                first = g_array_index(groups, struct group, g).first;
        }
        candidate->group = first ? first->group : groups->len;
        if (!first) {
            g_array_append_val(groups, ((struct group){.first = candidate}));
            if (firsts)
                g_hash_table_add(firsts, candidate);
        }
        g_array_index(groups, struct group, candidate->group).size++;
    }
}

static struct row describe(const struct row_key *key, struct row *parent)
{
    struct row row = {.kind = key->kind,
                      .depth = parent->depth + 1,
                      .parent = parent,
                      .is_own_cost = key->is_own_cost};
    if (key->kind == ROW_FILE) {
        row.file = key->item;
    } else if (key->kind == ROW_MODULE) {
        row.module = key->item;
    } else {
        bool is_lexical = key->kind == ROW_LOOP || key->kind == ROW_LINE;
        row.function = key->item;
        row.module = row.function->module;
        row.file = is_lexical ? key->file : row.function->file;
        row.line = is_lexical ? key->line : row.function->line;
        row.call_file = is_lexical ? NULL : key->file;
        row.call_line = is_lexical ? 0 : key->line;
        row.elf_addr = key->elf_addr;
    }
    return row;
}

static int by_context(const void *left, const void *right)
{
    const struct row_member *a = left, *b = right;
    return (a->context > b->context) - (a->context < b->context);
}

static void sort_members(struct row *row)
{
    for (uint32_t i = 1; i < row->member_count; i++) {
        if (row->members[i].context < row->members[i - 1].context) {
            qsort((void *)row->members, row->member_count, sizeof *row->members, by_context);
            return;
        }
    }
}

static void sum_members(const struct view *view, struct row *row, double *inclusive,
                        double *exclusive)
{
    const struct costs *costs = view->costs;
    for (unsigned column = 0; column < costs->column_count; column++) {
        inclusive[column] = exclusive[column] = 0;
        uint32_t counted_until = 0;
        for (uint32_t i = 0; i < row->member_count; i++) {
            uint32_t c = row->members[i].context;
            exclusive[column] += view->exclusive[column][c];
            if (c >= counted_until) {
                inclusive[column] += costs->columns[column].inclusive[c];
                counted_until = costs->contexts[c].end;
            }
        }
        if (row->is_own_cost)
            inclusive[column] = exclusive[column];
    }
    row->inclusive = inclusive;
    row->exclusive = exclusive;
}

static int by_weight(const struct costs *costs, const double *a, const double *b)
{
    double a_weight = costs->comparison ? fabs(a[COLUMN_NEW] - a[COLUMN_BASE]) : a[0];
    double b_weight = costs->comparison ? fabs(b[COLUMN_NEW] - b[COLUMN_BASE]) : b[0];
    return (a_weight < b_weight) - (a_weight > b_weight);
}

static int by_cost(const void *left, const void *right, void *closure)
{
    const struct view *view = closure;
    const struct row *a = left, *b = right;
    int order = view_is_tree(view) || a->kind == ROW_LINE
                    ? 0
                    : by_weight(view->costs, a->exclusive, b->exclusive);
    if (!order)
        order = by_weight(view->costs, a->inclusive, b->inclusive);
    return order ? order : by_context(a->members, b->members);
}

static uint32_t find_sole_callee(const struct row *row)
{
    for (uint32_t i = 1; i < row->member_count; i++) {
        if (row->members[i].callee != row->members[0].callee)
            return 0;
    }
    return row->members[0].callee;
}

// It borrows its parent's members and costs, so a long chain takes no time for each member.
static void make_sole_caller(struct row *row, const struct candidate *candidate)
{
    struct row *caller = row->children = g_new(struct row, row->child_count = 1);
    *caller = describe(&candidate->key, row);
    caller->inclusive = row->inclusive;
    caller->exclusive = row->exclusive;
    caller->members = row->members;
    caller->member_count = row->member_count;
    caller->sole_callee = candidate->member.callee;
}

static void make_children(struct view *view, struct row *row, GArray *candidates)
{
    group_candidates(candidates, view->groups);

    // One block holds the rows, then their costs, then their members.
    size_t count = view->groups->len, columns = view->costs->column_count;
    struct row *children = g_malloc(count * (sizeof(struct row) + 2 * columns * sizeof(double)) +
                                    candidates->len * sizeof(struct row_member));
    double *values = (double *)(children + count);
    struct row_member *members = (struct row_member *)(values + 2 * columns * count);
    for (size_t i = 0; i < count; i++) {
        struct group *group = &g_array_index(view->groups, struct group, i);
        children[i] = describe(&group->first->key, row);
        children[i].members = group->next_member = members;
        children[i].member_count = group->size;
        members += group->size;
    }
    for (unsigned i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        *g_array_index(view->groups, struct group, candidate->group).next_member++ =
            candidate->member;
    }
    for (size_t i = 0; i < count; i++, values += 2 * columns) {
        sort_members(&children[i]);
        sum_members(view, &children[i], values, values + columns);
        if (view->kind == VIEW_BOTTOM_UP)
            children[i].sole_callee = find_sole_callee(&children[i]);
    }
    qsort_r(children, count, sizeof *children, by_cost, view);
    row->children = children;
    row->child_count = (uint32_t)count;
}

void view_open(struct view *view, struct row *row)
{
    if (row->open)
        return;
    row->open = true;
    GArray *candidates = g_array_set_size(view->candidates, 0);
    gather_children(view->costs, view->kind, view->callers, row, candidates);
    if (candidates->len == 0)
        return;
    if (row->sole_callee)
        make_sole_caller(row, &g_array_index(candidates, struct candidate, 0));
    else
        make_children(view, row, candidates);
    row->costliest = row->children;
    for (struct row *child = row->children; child < row->children + row->child_count; child++)
        row->costliest =
            child->inclusive[0] > row->costliest->inclusive[0] ? child : row->costliest;
}

static struct row *find_child(struct view *view, struct row *row, const struct row_key *key)
{
    view_open(view, row);
    for (uint32_t i = 0; i < row->child_count; i++) {
        struct row_key other;
        if (gather_tree_key(view->costs, view->kind, row->children[i].members->context, &other) &&
            memcmp(&other, key, sizeof other) == 0)
            return &row->children[i];
    }
    return NULL;
}

struct row *view_locate(struct view *view, uint32_t context)
{
    const struct costs *costs = view->costs;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t c = costs->hidden[context] ? costs->above[context] : context; c != ROOT_CONTEXT;
         c = costs->above[c])
        g_array_append_val(path, c);
    struct row *row = &view->root;
    for (unsigned i = path->len; i-- > 0;) {
        struct row_key key;
        if (!gather_tree_key(costs, view->kind, g_array_index(path, uint32_t, i), &key) ||
            (key.is_own_cost && i > 0))
            continue;
        struct row *child = find_child(view, row, &key);
        if (!child)
            break;
        row = child;
    }
    view_open(view, row);
    return row;
}

void view_close(struct row *top)
{
    for (struct row *row = top; top->open;) {
        if (row->child_count) {
            struct row *child = &row->children[--row->child_count];
            row = child->open ? child : row;
            continue;
        }
        g_clear_pointer(&row->children, g_free);
        row->costliest = NULL;
        row->open = row->opened_by_walk = false;
        row = row->parent;
    }
}

bool view_has_children(const struct view *view, const struct row *row)
{
    if (row->open)
        return row->child_count > 0;
    gather_children(view->costs, view->kind, view->callers, row,
                    g_array_set_size(view->candidates, 0));
    return view->candidates->len > 0;
}

bool view_repeats_parent(const struct view *view, const struct row *row)
{
    return view->kind == VIEW_BOTTOM_UP && row->depth > 1 &&
           row->member_count == row->parent->member_count;
}

char *row_name(const struct row *row)
{
    const char *prefix = row->kind == ROW_LOOP ? "loop at " : "";
    switch (row->kind) {
    case ROW_FILE:
        return g_strdup(row->file ? row->file->path : "<no source file>");
    case ROW_MODULE:
        return g_strdup(row->module ? row->module->path : "<no module>");
    case ROW_LOOP:
    case ROW_LINE:
        if (row->file && row->line)
            return g_strdup_printf("%s%s:%u", prefix, row->file->name, row->line);
        if (row->elf_addr)
            return g_strdup_printf("%s%s+0x%" PRIx64, prefix, row->module ? row->module->name : "",
                                   row->elf_addr);
        return g_strconcat(prefix, "<unknown line>", NULL);
    default:
        return g_strdup(row->function->name);
    }
}

const char *row_kind_name(enum row_kind kind)
{
    static const char *const names[] = {"total", "entry", "function", "inlined",
                                        "loop",  "line",  "file",     "module"};
    return names[kind];
}
