// The lists of the summary: the hot path, lines, loops, functions, allocation sites and variables.
#pragma once

#include "hpcmerge/report/text/views.h"

#include <jansson.h>

void print_entries(const struct report *report, const struct screen *screen, const json_t *summary);
// After a blank line. `note` may be NULL.
void print_section_title(const struct screen *screen, const char *title, const char *note);

// A member of an object of the summary; null reads as 0 or "".

static inline double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

enum metric_unit unit_in(const json_t *object);
