// The text of each view, and the pieces that they share.
#pragma once

#include "hpcmerge/report/common/report.h"
#include "hpcmerge/report/text/table.h"

view_text_fn summary_text, tree_text, source_text, plain_table_text, comparison_text;

// The metric, its total, and what was chosen of the run.
void text_heading(const struct report *report, const struct screen *screen);
// The same with other totals than the report's.
void text_heading_of(const struct report *report, const struct screen *screen,
                     const struct cost_column *columns, unsigned count);
// "rank 3, 1:2 s, focus on solve", or "" for the whole run. Free with g_free.
char *text_choices(const struct report *report);

// Hotter shares stand out.
enum style text_heat(double percent);
// A share as a cell; 0 is blank.
void text_percent(struct table *table, double percent);
// Ends a row of a tree with its name and place, indented by its depth.
// `code` is what the loops view says of a loop's instructions, or NULL.
void text_end_tree_row(const struct report *report, struct table *table, const struct row *row,
                       const char *code);
