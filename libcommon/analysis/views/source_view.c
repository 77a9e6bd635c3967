#include "libcommon/analysis/views/source_view.h"

#include "libcommon/analysis/views/namesakes.h"

#include <stdlib.h>

struct line_sum {
    struct line_cost cost; // first, so that the two convert
    uint32_t counted_until;
};

struct callee_sum {
    struct line_cost *line;
    const struct db_function *callee;
    double cost;
    struct hidden_call costliest;
};

static guint line_hash(const void *key)
{
    const struct line_cost *line = key;
    return line->file->index * 65599 + line->line;
}

static gboolean line_equal(const void *left, const void *right)
{
    const struct line_cost *a = left, *b = right;
    return a->file == b->file && a->line == b->line;
}

static guint callee_hash(const void *key)
{
    const struct callee_sum *sum = key;
    return line_hash(sum->line) * 31 + sum->callee->index;
}

static gboolean callee_equal(const void *left, const void *right)
{
    const struct callee_sum *a = left, *b = right;
    return a->line == b->line && a->callee == b->callee;
}

static bool is_known_line(const struct db_context *context)
{
    return context->kind == CONTEXT_LINE && context->file && context->line;
}

static struct line_sum *find_line(GHashTable *lines, const struct db_context *context)
{
    struct line_cost key = {
        .file = context->file, .line = context->line, .function = context->function};
    struct line_sum *sum = g_hash_table_lookup(lines, &key);
    if (!sum) {
        sum = g_new0(struct line_sum, 1);
        sum->cost = key;
        g_hash_table_add(lines, sum);
    }
    return sum;
}

static void add_callee(GHashTable *callees, struct line_cost *line,
                       const struct db_function *callee, struct hidden_call call)
{
    struct callee_sum key = {.line = line, .callee = callee};
    struct callee_sum *sum = g_hash_table_lookup(callees, &key);
    if (!sum) {
        sum = g_new(struct callee_sum, 1);
        *sum = key;
        g_hash_table_add(callees, sum);
    }
    sum->cost += call.cost;
    sum->costliest = call.cost > sum->costliest.cost ? call : sum->costliest;
    if (sum->cost > line->callee_cost) {
        line->callee = callee;
        line->native = sum->costliest.native;
        line->callee_cost = sum->cost;
    }
}

static double sum_lines(const struct costs *costs, GHashTable *lines)
{
    const struct cost_column *column = &costs->columns[0];
    g_autoptr(GHashTable) callees = g_hash_table_new_full(callee_hash, callee_equal, g_free, NULL);
    AUTO(namesakes_clear) struct namesakes namesakes = {0};
    double without_line = 0;
    for (uint32_t c = 0; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        if (column->inclusive[c] == 0)
            continue;
        if (costs->hidden[c]) {
            const struct db_context *site = &costs->contexts[context->parent];
            if (costs->hidden[context->parent] || !is_known_line(site))
                continue;
            struct hidden_call call = costs_hidden_call(costs, c);
            if (call.cost > 0)
                add_callee(callees, &find_line(lines, site)->cost,
                           namesakes_first(&namesakes, call.callee), call);
        } else if (is_known_line(context)) {
            struct line_sum *sum = find_line(lines, context);
            sum->cost.exclusive += column->own[c];
            if (c >= sum->counted_until) {
                sum->cost.inclusive += column->inclusive[c];
                sum->counted_until = context->end;
            }
        } else {
            without_line += column->own[c];
        }
    }
    return without_line;
}

static int by_place(const void *left, const void *right)
{
    const struct line_cost *a = left, *b = right;
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                              : (a->line > b->line) - (a->line < b->line);
}

static int by_exclusive(const void *left, const void *right)
{
    const struct file_cost *a = left, *b = right;
    int order = (a->exclusive < b->exclusive) - (a->exclusive > b->exclusive);
    return order ? order : by_place(a->lines, b->lines);
}

struct source_view *source_view_compute(const struct costs *costs)
{
    g_autoptr(GHashTable) lines = g_hash_table_new_full(line_hash, line_equal, g_free, NULL);
    struct source_view *view = g_new0(struct source_view, 1);
    view->without_line = sum_lines(costs, lines);
    if (g_hash_table_size(lines) == 0)
        return view;

    view->lines = g_new(struct line_cost, g_hash_table_size(lines));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, lines);
    for (void *line; g_hash_table_iter_next(&iterator, &line, NULL);)
        view->lines[view->line_count++] = *(struct line_cost *)line;
    qsort(view->lines, view->line_count, sizeof *view->lines, by_place);

    view->files = g_new(struct file_cost, costs->db->file_count);
    for (uint32_t i = 0; i < view->line_count; i++) {
        const struct line_cost *line = &view->lines[i];
        if (i == 0 || line->file != line[-1].file)
            view->files[view->file_count++] = (struct file_cost){.file = line->file, .lines = line};
        view->files[view->file_count - 1].exclusive += line->exclusive;
        view->files[view->file_count - 1].line_count++;
    }
    qsort(view->files, view->file_count, sizeof *view->files, by_exclusive);
    return view;
}

void source_view_free(struct source_view *view)
{
    if (!view)
        return;
    g_free(view->files);
    g_free(view->lines);
    g_free(view);
}
