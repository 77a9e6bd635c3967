#include "libcommon/analysis/findings/common/builder.h"

#include "libcommon/analysis/views/statement.h"

#include <string.h>

enum { MAX_TEXT_CHARACTERS = 200 };

static json_t *line_text(const struct database *db, const struct db_file *file, uint32_t line)
{
    g_autofree char *text = statement_text(db, file, line);
    if (!text)
        return json_null();
    g_strstrip(g_strdelimit(text, "\t", ' '));
    if (g_utf8_strlen(text, -1) > MAX_TEXT_CHARACTERS)
        *g_utf8_offset_to_pointer(text, MAX_TEXT_CHARACTERS) = '\0';
    return json_string(text);
}

json_t *summary_entry(const struct costs *costs, const struct db_function *function,
                      const struct db_file *file, uint32_t line, double value)
{
    bool is_placed = file && line;
    g_autofree char *name =
        is_placed ? g_strdup_printf("%s:%u", file->name, line) : g_strdup(function->name);
    return json_pack(
        "{s:s, s:s, s:o, s:o, s:o, s:s, s:s, s:o, s:o, s:n, s:n}", "name", name, "function",
        function->name, "file", json_form_text(is_placed ? file->path : NULL), "line",
        json_form_number(is_placed ? (double)line : NAN), "value", json_form_number(value), "unit",
        quantity_unit_name(costs->columns[0].metric->unit), "metric",
        costs->columns[0].metric->name, "percent",
        json_form_number(json_form_percent(costs, value)), "text",
        is_placed ? line_text(costs->db, file, line) : json_null(), "callee", "callee_percent");
}

void summary_append(struct summary *summary, const char *list, json_t *entry)
{
    if (!json_object_get(summary->json, list))
        json_object_set_new(summary->json, list, json_array());
    json_array_append_new(json_object_get(summary->json, list), entry);
}

// Takes `text`. Released scripts know the list as "doubts".
static void add_warning(struct summary *summary, const char *level, const char *kind,
                        const char *remedy, char *text)
{
    summary_append(summary, "doubts",
                   json_pack("{s:s, s:s, s:o, s:o}", "kind", kind, "level", level, "text",
                             json_form_text(text), "remedy", json_form_text(remedy)));
    g_free(text);
}

void summary_warn(struct summary *summary, const char *kind, const char *remedy, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(summary, "warning", kind, remedy, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void summary_note(struct summary *summary, const char *kind, const char *remedy, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(summary, "note", kind, remedy, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool variant_compute(struct variant *variant, const struct query *query,
                     const struct db_metric *metric, const bool *selected,
                     enum library_frames libraries, struct error *err)
{
    uint32_t count = query->db->profile_count;
    variant->query = *query;
    variant->query.metrics[0] = metric;
    variant->query.metric_count = 1;
    variant->query.formula_count = variant->query.selected_count = 0;
    variant->query.selected = g_new(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        variant->query.selected[i] = (selected ?: query->selected)[i];
        variant->query.selected_count += variant->query.selected[i];
    }
    variant->costs = costs_compute(&variant->query, libraries, err);
    return variant->costs;
}

void variant_clear(struct variant *variant)
{
    costs_free(variant->costs);
    g_free(variant->query.selected);
}
