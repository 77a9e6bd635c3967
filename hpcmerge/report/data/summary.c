// The summary is a json document already; as csv, each of its facts and entries is a record.
#include "hpcmerge/report/data/tables.h"

#include "libcommon/analysis/findings/summary.h"

static double number_or_nan(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const json_t *either(const json_t *entry, const char *key, const char *other_key)
{
    const json_t *value = json_object_get(entry, key);
    return value ? value : json_object_get(entry, other_key);
}

static void set_entry(struct records *records, const char *section, const json_t *entry)
{
    const json_t *name = either(entry, "name", "activity");
    const json_t *place = json_object_get(entry, "place") ?: entry;
    records_text(records, section);
    records_text(records, json_string_value(name ? name : json_object_get(entry, "kind")));
    records_number(records, number_or_nan(either(entry, "value", "seconds")));
    records_number(records, number_or_nan(json_object_get(entry, "percent")));
    records_text(records, json_string_value(json_object_get(place, "function")));
    records_text(records, json_string_value(json_object_get(place, "file")));
    records_number(records, number_or_nan(json_object_get(place, "line")));
    records_text(records, json_string_value(json_object_get(entry, "callee")));
    records_text(records, json_string_value(json_object_get(entry, "text")));
    records_text(records, json_string_value(json_object_get(entry, "remedy")));
}

static void set_fact(struct records *records, const char *section, const char *name, json_t *value)
{
    json_auto_t *entry =
        json_pack("{s:s, s:O}", "name", name, json_is_string(value) ? "text" : "value", value);
    set_entry(records, section, entry);
}

bool summary_records(struct records *records, struct error *err)
{
    json_auto_t *summary = summary_compute(records->report->query, err);
    if (!summary)
        return false;
    if (records->syntax == RECORDS_JSON) {
        records_print_json(summary, records->out);
        return true;
    }
    records_add_fields(records, (const char *[]){"section", "name", "value", "percent", "function",
                                                 "file", "line", "callee", "text", "remedy", NULL});
    records_begin(records, NULL);
    set_fact(records, "total", records->report->query->metrics[0]->name,
             json_object_get(summary, "total"));
    const char *key, *name;
    json_t *member, *value;
    size_t i;
    // These two only say how to show the others.
    json_object_del(summary, "metric");
    json_object_del(summary, "sections");
    json_object_foreach(summary, key, member)
    {
        json_object_foreach(member, name, value) set_fact(records, key, name, value);
        json_array_foreach(member, i, value) set_entry(records, key, value);
    }
    return true;
}
