#include "libcommon/analysis/views/json_forms.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/analysis/views/quantity.h"

json_t *json_form_number(double number)
{
    if (fabs(number) < 0x1p63 && number == floor(number))
        return json_integer((json_int_t)number);
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_form_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

double json_form_percent(const struct costs *costs, double value)
{
    return round(1000 * costs_percent(costs, value)) / 1000;
}

json_t *json_form_header(const struct costs *costs, const char *view)
{
    const struct cost_column *column = &costs->columns[0];
    json_t *header =
        json_pack("{s:i, s:s, s:s, s:{s:s, s:s, s:b}, s:o}", "version", JSON_FORM_VERSION, "view",
                  view, "title", costs->db->title, "metric", "name", column->metric->name, "unit",
                  quantity_unit_name(column->metric->unit), "multiplexed",
                  column->metric->facts.multiplexed != 0, "total", json_form_number(column->total));
    if (costs->query->focused)
        json_object_set_new(header, "in_focus", json_form_number(column->inclusive[ROOT_CONTEXT]));
    return header;
}

static json_t *compared_run_form(const struct costs *costs, unsigned column)
{
    const struct compared_run *run = &costs->comparison->runs[column];
    json_t *form = json_object();
    json_object_set_new(form, "database", json_form_text(run->query->db->path));
    json_object_set_new(form, "ranks", json_integer(run->ranks));
    json_object_set_new(form, "active_threads", json_integer(run->active_threads));
    json_object_set_new(form, "wall_seconds", json_form_number(run->extent.wall_seconds));
    json_object_set_new(form, "total", json_form_number(costs->columns[column].total / run->scale));
    json_object_set_new(form, "scale", json_form_number(run->scale));
    return form;
}

json_t *json_form_comparison(const struct costs *costs)
{
    static const char *const kinds[] = {"diff", "strong scaling", "weak scaling"};
    bool is_significant =
        compare_is_significant(costs, costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT],
                               costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT]);
    return json_pack("{s:s, s:o, s:o, s:b}", "kind", kinds[costs->comparison->kind], "base",
                     compared_run_form(costs, COLUMN_BASE), "new",
                     compared_run_form(costs, COLUMN_NEW), "significant", is_significant);
}
