#include "hpcmerge/report/views.h"

#include "hpcmerge/report/data/tables.h"
#include "hpcmerge/report/text/views.h"
#include "libcommon/analysis/tables/table_views.h"

#define TREE .text = tree_text, .records = tree_records

static const struct report_view views[] = {
    {"summary", "where the time went, and why (the default)", .text = summary_text,
     .records = summary_records, .layout = LAYOUT_SUMMARY, .trees = {VIEW_FUNCTIONS}},
    {"top-down", "calls, loops and lines from the root down", TREE, .layout = LAYOUT_NESTED,
     .trees = {VIEW_TOP_DOWN}},
    {"bottom-up", "functions, and below each its callers", TREE, .layout = LAYOUT_NESTED,
     .trees = {VIEW_BOTTOM_UP}},
    {"flat", "costs over all call paths", .groupings = {"function", "file", "module"}, TREE,
     .layout = LAYOUT_FLAT, .trees = {VIEW_FUNCTIONS, VIEW_FILES, VIEW_MODULES}},
    {"loops", "loops, over all call paths", TREE, .layout = LAYOUT_LOOPS, .trees = {VIEW_LOOPS}},
    {"hot-path", "the costliest call path", TREE, .layout = LAYOUT_HOT_PATH,
     .trees = {VIEW_TOP_DOWN}},
    {"source", "the hot lines in their text", .text = source_text, .records = source_records},
};

size_t views_count(void)
{
    return G_N_ELEMENTS(views) + table_view_count;
}

struct report_view views_at(size_t index)
{
    if (index < G_N_ELEMENTS(views))
        return views[index];
    const struct table_view *table = &table_views[index - G_N_ELEMENTS(views)];
    return (struct report_view){table->name,
                                table->help,
                                .groupings = {table->groupings[0], table->groupings[1]},
                                .text = plain_table_text,
                                .records = plain_table_records,
                                .table = table};
}
