#include "hpcmerge/report/folded.h"

#include "hpcmerge/report/common/printable.h"
#include "libcommon/analysis/compare/compare.h"

#include <string.h>

struct folding {
    struct view *view;
    struct view_limits limits;
    FILE *out;
    GString *line;
    GArray *path_lengths; // by depth, of the start of `line`
};

// A label such as <omp idle> is a root in its own right, though the database keeps it below one.
static bool replaces_its_parent(const struct row *row)
{
    return row->parent->kind == ROW_ENTRY && !row->module && row->function->name[0] == '<' &&
           g_str_equal(row->parent->function->name, ENTRY_NAME_THREAD);
}

// The cost of frames that the limits leave out stays with their caller, so the total is kept.
static double cost_on_line(const struct folding *folding, struct row *row, unsigned column)
{
    if (row->depth == folding->limits.depth)
        return row->inclusive[column];
    double cost = row->exclusive[column];
    if (folding->limits.min_percent > 0) {
        view_open(folding->view, row);
        for (uint32_t i = 0; i < row->child_count; i++) {
            if (!view_shows(folding->view, &row->children[i], folding->limits.min_percent))
                cost += row->children[i].inclusive[column];
        }
    }
    return cost;
}

static void print_line(struct folding *folding, struct row *row)
{
    const struct costs *costs = view_costs(folding->view);
    double scale = costs->columns[0].metric->unit == UNIT_SECONDS ? 1e6 : 1;
    double cost = round(scale * cost_on_line(folding, row, COLUMN_NEW));
    double base = costs->comparison ? round(scale * cost_on_line(folding, row, COLUMN_BASE)) : 0;
    if (cost == 0 && base == 0)
        return;
    fwrite(folding->line->str, 1, folding->line->len, folding->out);
    if (costs->comparison)
        fprintf(folding->out, " %.0f", base);
    fprintf(folding->out, " %.0f\n", cost);
}

static bool fold_row(struct row *row, void *closure)
{
    struct folding *folding = closure;
    GString *line = folding->line;
    g_array_set_size(folding->path_lengths, row->depth + 1);
    size_t *lengths = (size_t *)folding->path_lengths->data;
    g_string_truncate(line, replaces_its_parent(row) ? 0 : lengths[row->depth - 1]);
    if (line->len)
        g_string_append_c(line, ';');
    size_t start = line->len;
    printable_append(line, row->function->name);
    g_strdelimit(line->str + start, ";", ':');
    lengths[row->depth] = line->len;
    print_line(folding, row);
    return !ferror(folding->out);
}

bool folded_write(const struct report *report, FILE *out, G_GNUC_UNUSED struct error *err)
{
    OWNED(view) view = view_new(report->costs, VIEW_CALLS);
    g_autoptr(GString) line = g_string_new("<other>");
    g_autoptr(GArray) path_lengths = g_array_new(false, true, sizeof(size_t));
    struct folding folding = {view, report_limits(report, 0), out, line, path_lengths};
    if (!folding.limits.depth)
        folding.limits.depth = UINT32_MAX;
    print_line(&folding, view_root(view));
    view_walk(view, view_root(view), folding.limits, fold_row, &folding);
    return true;
}
