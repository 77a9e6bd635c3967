#include "libcommon/analysis/views/json_forms.h"

#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/idle_threads.h"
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
    json_object_set_new(header, "left_out", json_form_number(idle_threads_cost(costs->query)));
    json_object_set_new(header, "left_out_threads", json_integer(costs->query->idle_count));
    double step = costs->query->windowed ? thinned_step_seconds(costs->db) : 0;
    if (step > 0)
        json_object_set_new(header, "timeline_step_seconds", json_form_number(step));
    if (costs->query->focused)
        json_object_set_new(header, "in_focus", json_form_number(column->inclusive[ROOT_CONTEXT]));
    return header;
}
