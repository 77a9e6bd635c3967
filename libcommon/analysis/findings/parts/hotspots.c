// The hot path, and the costliest lines, loops and functions.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/namesakes.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/python.h"
#include "libcommon/analysis/views/source_view.h"
#include "libcommon/formats/database/labels.h"

#include <stdlib.h>

enum { PATH_START = 16, PATH_END = 48 }; // what is kept of a longer hot path

static const struct db_function any_mpi_call = {.name = "MPI"};

static enum origin origin_of(const struct costs *costs, const struct db_function *function)
{
    return costs->origins ? costs->origins[function->index] : ORIGIN_USER;
}

static void set_callee(json_t *entry, const struct costs *costs, struct hidden_call call)
{
    if (!call.callee)
        return;
    // An address in a stripped extension tells the author of a script no more than its module does.
    bool is_nameless = costs->python && call.callee->module &&
                       costs->python[call.callee->index] == PYTHON_EXTENSION &&
                       strstr(call.callee->name, "+0x");
    g_autofree char *name = is_nameless
                                ? g_strndup(call.callee->name, strcspn(call.callee->name, "."))
                                : name_brief(call.callee->name);
    json_object_set_new(entry, "callee", json_string(name));
    g_autofree char *native = call.native ? name_brief(call.native->name) : NULL;
    if (native)
        json_object_set_new(entry, "native_callee", json_string(native));
    bool waits = call.callee == &any_mpi_call || origin_of(costs, call.callee) == ORIGIN_MPI ||
                 (origin_of(costs, call.callee) == ORIGIN_OPENMP && !call.callee->module) ||
                 g_str_equal(call.callee->name, LABEL_GPU_SYNC);
    json_object_set_new(entry, "callee_waits", json_boolean(waits));
    json_object_set_new(entry, "callee_percent",
                        json_form_number(json_form_percent(costs, call.cost)));
}

// The hidden function that most of the row's exclusive cost lies in, or MPI as a whole if
// the cost is spread over its calls.
static struct hidden_call main_callee(const struct costs *costs, const struct row *row)
{
    struct hidden_call most = {0}, mpi = {.callee = &any_mpi_call};
    g_autofree double *by_function = g_new0(double, costs->function_count);
    AUTO(namesakes_clear) struct namesakes namesakes = {0};
    for (uint32_t i = 0; i < row->member_count; i++) {
        uint32_t top = row->members[i].context;
        for (uint32_t c = top + 1; !costs->hidden[top] && c < costs->contexts[top].end;) {
            const struct db_context *context = &costs->contexts[c];
            if (costs->hidden[c]) {
                struct hidden_call call = costs_hidden_call(costs, c);
                if (row->kind == ROW_LOOP && costs->loop_partners)
                    call.cost = MIN(call.cost, costs_hidden_part(costs, &costs->columns[0], c));
                mpi.cost += origin_of(costs, call.callee) == ORIGIN_MPI ? call.cost : 0;
                call.callee = namesakes_first(&namesakes, call.callee);
                call.cost = by_function[call.callee->index] += call.cost;
                most = call.cost > most.cost ? call : most;
            }
            bool is_part =
                context->kind == CONTEXT_LINE ||
                context->kind == (row->kind == ROW_LOOP ? CONTEXT_INLINED : CONTEXT_LOOP);
            c = is_part && !costs->hidden[c] ? c + 1 : context->end;
        }
    }
    return mpi.cost > 2 * most.cost ? mpi : most;
}

static json_t *row_entry(const struct costs *costs, const struct row *row, double value)
{
    json_t *entry = summary_entry(costs, row->function, row->file, row->line, value);
    g_autofree char *name = row_name(row);
    json_object_set_new(entry, "name", json_string(name));
    json_object_set_new(entry, "kind", json_string(row_kind_name(row->kind)));
    json_object_set_new(entry, "inclusive", json_form_number(row->inclusive[0]));
    if (row->kind != ROW_LOOP && row->kind != ROW_LINE)
        json_object_set_new(entry, "text", json_null());
    return entry;
}

// `loops` is needed only for VIEW_LOOPS.
static json_t *top_rows(const struct costs *costs, enum view_kind kind,
                        const struct loop_costs *loops)
{
    OWNED(view) view = view_new(costs, kind);
    struct row *root = view_root(view);
    view_open(view, root);
    json_t *list = json_array();
    for (uint32_t i = 0;
         i < MIN(root->child_count, SUMMARY_LIST_LENGTH) && root->children[i].exclusive[0] > 0;
         i++) {
        const struct row *row = &root->children[i];
        json_t *entry = row_entry(costs, row, row->exclusive[0]);
        if (kind == VIEW_LOOPS)
            loop_form(entry, loops, loop_costs_of_row(loops, row));
        set_callee(entry, costs, main_callee(costs, row));
        json_array_append_new(list, entry);
    }
    return list;
}

static int by_exclusive(const void *left, const void *right)
{
    const struct line_cost *a = left, *b = right;
    return (a->exclusive < b->exclusive) - (a->exclusive > b->exclusive);
}

static json_t *top_lines(const struct costs *costs, double *without_line)
{
    OWNED(source_view) view = source_view_compute(costs);
    *without_line = view->without_line;
    if (view->line_count)
        qsort(view->lines, view->line_count, sizeof *view->lines, by_exclusive);
    json_t *list = json_array();
    for (uint32_t i = 0;
         i < MIN(view->line_count, SUMMARY_LIST_LENGTH) && view->lines[i].exclusive > 0; i++) {
        const struct line_cost *line = &view->lines[i];
        json_t *entry =
            summary_entry(costs, line->function, line->file, line->line, line->exclusive);
        set_callee(entry, costs,
                   (struct hidden_call){line->callee, line->callee_cost, line->native});
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *top_sites(const struct costs *costs)
{
    double without_line;
    json_auto_t *lines = top_lines(costs, &without_line);
    return without_line > costs->columns[0].inclusive[ROOT_CONTEXT] / 2
               ? top_rows(costs, VIEW_FUNCTIONS, NULL)
               : json_incref(lines);
}

bool hotspots_write_sites(struct summary *summary, const char *list, const struct db_metric *metric,
                          struct error *err)
{
    if (!metric || summary->query->windowed)
        return true;
    AUTO(variant_clear) struct variant variant = {0};
    if (!variant_compute(&variant, summary->query, metric, NULL, summary_libraries(summary->query),
                         err))
        return false;
    json_object_set_new(summary->json, list, top_sites(variant.costs));
    return true;
}

static json_t *hot_path(const struct costs *costs)
{
    OWNED(view) view = view_new(costs, VIEW_TOP_DOWN);
    const struct row *end = view_hot_path(view, view_root(view));
    json_t *list = json_array();
    for (const struct row *row = end; row->parent; row = row->parent) {
        bool is_main = row->kind == ROW_ENTRY && g_str_equal(row->function->name, ENTRY_NAME_MAIN);
        if (is_main || (row->depth > PATH_START && row->depth + PATH_END <= end->depth))
            continue;
        json_t *entry = row_entry(costs, row, row->inclusive[0]);
        json_object_set_new(entry, "context", json_integer(row->members[0].context));
        if (row == end)
            set_callee(entry, costs, main_callee(costs, row));
        json_array_insert_new(list, 0, entry);
    }
    return list;
}

static bool write_hotspots(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    double without_line;
    json_object_set_new(summary->json, "hot_path", hot_path(summary->costs));
    json_object_set_new(summary->json, "lines", top_lines(summary->costs, &without_line));
    json_object_set_new(summary->json, "loops",
                        top_rows(summary->costs, VIEW_LOOPS, summary->loops));
    json_object_set_new(summary->json, "functions", top_rows(summary->costs, VIEW_FUNCTIONS, NULL));
    return true;
}

const struct part hotspots_part = {.write = write_hotspots};
