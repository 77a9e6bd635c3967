#include "hpcmerge/report/data/tables.h"

#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/source_view.h"
#include "libcommon/formats/database/source_text.h"

static void set_file(struct records *records, const struct file_cost *file)
{
    const struct report *report = records->report;
    OWNED(source_text) text = source_text_load(report->db, file->file);
    for (const struct line_cost *line = file->lines; line < file->lines + file->line_count;
         line++) {
        if (costs_percent(report->costs, line->inclusive) < report->min_percent)
            continue;
        records_place(records, line->file, line->line);
        records_number(records, line->inclusive);
        records_number(records, line->exclusive);
        records_number(records, json_form_percent(report->costs, line->inclusive));
        records_number(records, json_form_percent(report->costs, line->exclusive));
        records_text(records, line->function->name);
        records_text(records, line->callee ? line->callee->name : NULL);
        records_text(records, source_text_line(text, line->line));
    }
}

bool source_records(struct records *records, struct error *err)
{
    OWNED(costs) costs = report_source_costs(records->report, err);
    if (!costs)
        return false;
    OWNED(source_view) view = source_view_compute(costs);
    records_add_fields(records, (const char *[]){"file", "line", "inclusive", "exclusive",
                                                 "inclusive_percent", "exclusive_percent",
                                                 "function", "callee", "text", NULL});
    records_begin(records,
                  json_pack("{s:o}", "without_line", json_form_number(view->without_line)));
    for (uint32_t i = 0; i < view->file_count; i++)
        set_file(records, &view->files[i]);
    records_end(records);
    return true;
}
