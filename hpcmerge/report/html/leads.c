#include "hpcmerge/report/html/leads.h"

struct leads leads_new(void)
{
    return (struct leads){json_object(), json_object(), json_object(), json_object()};
}

void leads_clear(struct leads *leads)
{
    json_decref(leads->metrics);
    json_decref(leads->functions);
    json_decref(leads->files);
    json_decref(leads->contexts);
}

static void add_member(const struct leads *leads, const char *key, const json_t *value)
{
    if (json_is_string(value) && g_str_equal(key, "metric"))
        json_object_set(leads->metrics, json_string_value(value), json_true());
    if (json_is_string(value) && g_str_equal(key, "function"))
        json_object_set(leads->functions, json_string_value(value), json_true());
    if (json_is_string(value) && g_str_equal(key, "file"))
        json_object_set(leads->files, json_string_value(value), json_true());
    if (json_is_integer(value) && g_str_has_suffix(key, "context")) {
        g_autofree char *number = g_strdup_printf("%lld", json_integer_value(value));
        json_object_set(leads->contexts, number, (json_t *)value);
    }
}

void leads_add(const struct leads *leads, const json_t *answer)
{
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)answer, key, value)
    {
        add_member(leads, key, value);
        leads_add(leads, value);
    }
    for (size_t i = 0; i < json_array_size(answer); i++)
        leads_add(leads, json_array_get(answer, i));
}
