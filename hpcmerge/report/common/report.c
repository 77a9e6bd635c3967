#include "hpcmerge/report/common/report.h"

struct view_limits report_limits(const struct report *report, double min_percent)
{
    return (struct view_limits){report->depth,
                                report->min_percent >= 0 ? report->min_percent : min_percent};
}

struct view *report_open_view(const struct report *report)
{
    return view_new(report->costs, report->view.trees[report->grouping]);
}

bool report_walk(const struct report *report, struct view *view, struct view_limits limits,
                 row_visit_fn *visit, void *closure)
{
    bool is_flat = report->view.layout == LAYOUT_FLAT || report->view.layout == LAYOUT_SUMMARY;
    if (is_flat && !report->depth)
        limits.depth = 1;
    if (report->view.layout != LAYOUT_HOT_PATH)
        return view_walk(view, view_root(view), limits, visit, closure);

    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (struct row *row = view_hot_path(view, view_root(view)); row->parent; row = row->parent) {
        if ((!limits.depth || row->depth <= limits.depth) &&
            view_shows(view, row, limits.min_percent))
            g_ptr_array_add(path, row);
    }
    for (unsigned i = path->len; i-- > 0;) {
        if (!visit(path->pdata[i], closure))
            return false;
    }
    return true;
}

struct costs *report_source_costs(const struct report *report, struct error *err)
{
    return costs_compute(report->query, report->query->expand ? SHOW_LIBRARIES : HIDE_LIBRARIES,
                         err);
}
