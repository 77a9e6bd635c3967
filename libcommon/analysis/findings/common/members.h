// Reads a member of one of the summary's json objects. What is null or absent reads as 0, "" or
// false.
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { SUMMARY_LIST_LENGTH = 10 }; // at most, in entries

static inline double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline bool flag_in(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}
