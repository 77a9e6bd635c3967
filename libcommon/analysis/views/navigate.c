// The ways through a view: a walk over all its rows, the hot path, and searches.
#include "libcommon/analysis/views/view.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/base/containers/weight_order.h"

#include <string.h>

static const double HOT_SHARE = 0.25; // of the parent's cost

bool view_shows(const struct view *view, const struct row *row, double min_percent)
{
    const struct costs *costs = view_costs(view);
    for (unsigned i = 0; i < costs->column_count; i++) {
        if (100 * fabs(row->inclusive[i]) >= min_percent * costs->columns[i].total &&
            (row->inclusive[i] != 0 || min_percent <= 0))
            return true;
    }
    return false;
}

static void open_for_walk(struct view *view, struct row *row)
{
    row->opened_by_walk = !row->open;
    view_open(view, row);
}

bool view_walk(struct view *view, struct row *start, struct view_limits limits, row_visit_fn *visit,
               void *closure)
{
    bool going_on = true;
    open_for_walk(view, start);
    struct row *parent = start;
    for (uint32_t next = 0;;) {
        if (next == parent->child_count || !going_on) {
            if (parent->opened_by_walk)
                view_close(parent);
            if (parent == start)
                return going_on;
            next = (uint32_t)(parent - parent->parent->children) + 1;
            parent = parent->parent;
            continue;
        }
        struct row *row = &parent->children[next++];
        if (!view_shows(view, row, limits.min_percent))
            continue;
        going_on = visit(row, closure);
        if (going_on && (!limits.depth || row->depth - start->depth < limits.depth)) {
            open_for_walk(view, row);
            parent = row;
            next = 0;
        }
    }
}

static bool holds_a_fair_part(const struct row *row)
{
    const struct row *parent = row->parent;
    return row->inclusive[0] > 0 && (parent->kind == ROW_ROOT || parent->kind == ROW_ENTRY ||
                                     row->inclusive[0] >= HOT_SHARE * parent->inclusive[0]);
}

// NULL where the hot path ends.
static struct row *hot_child(const struct row *row)
{
    return row->costliest && holds_a_fair_part(row->costliest) ? row->costliest : NULL;
}

bool view_is_hot(const struct row *row)
{
    return row->parent && hot_child(row->parent) == row;
}

struct row *view_hot_path(struct view *view, struct row *start)
{
    for (struct row *row = start, *next;; row = next) {
        view_open(view, row);
        next = hot_child(row);
        if (!next)
            return row;
    }
}

// Rows show a name without its template arguments, so it is also found in that form.
static bool name_contains(const char *name, const char *text)
{
    if (strcasestr(name, text))
        return true;
    g_autofree char *stem = strstr(text, "::") && strpbrk(name, "<([") ? name_stem(name) : NULL;
    return stem && strcasestr(stem, text);
}

static void search_tree(struct view *view, const char *text, unsigned most, GPtrArray *found)
{
    enum { UNTRIED, MATCHES, DIFFERS };
    const struct costs *costs = view_costs(view);
    g_autofree uint8_t *by_function = g_new0(uint8_t, costs->function_count);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        if (!context_is_frame(context) || costs->hidden[c] || costs->columns[0].inclusive[c] == 0)
            continue;
        uint8_t *match = &by_function[context->function->index];
        if (*match == UNTRIED)
            *match = name_contains(context->function->name, text) ? MATCHES : DIFFERS;
        if (*match == MATCHES)
            g_array_append_val(frames, c);
    }
    g_array_sort_with_data(frames, weight_order, costs->columns[0].inclusive);
    for (unsigned i = 0; i < frames->len && found->len < most; i++) {
        struct row *row = view_locate(view, g_array_index(frames, uint32_t, i));
        if (!g_ptr_array_find(found, row, NULL))
            g_ptr_array_add(found, row);
    }
}

GPtrArray *view_search(struct view *view, const char *text, unsigned most)
{
    GPtrArray *found = g_ptr_array_new();
    if (view_is_tree(view)) {
        search_tree(view, text, most, found);
        return found;
    }
    struct row *root = view_root(view);
    view_open(view, root);
    for (uint32_t i = 0; i < root->child_count && found->len < most; i++) {
        struct row *row = &root->children[i];
        g_autofree char *name = row_name(row);
        if (strcasestr(name, text) || (row->function && name_contains(row->function->name, text)))
            g_ptr_array_add(found, row);
    }
    return found;
}
