// The pieces that the json forms of all views share. Each returns a new reference.
#pragma once

#include "libcommon/analysis/views/costs.h"

#include <jansson.h>

enum { JSON_FORM_VERSION = 1 };

// {version, view, title, metric {name, unit, multiplexed}, total, left_out, left_out_threads}, and
// in_focus under a focus.
json_t *json_form_header(const struct costs *costs, const char *view);

// A whole number has no fraction, and NAN is null.
json_t *json_form_number(double number);
// NULL is null, and bytes that are not UTF-8 are replaced.
json_t *json_form_text(const char *text);
// To a thousandth of a percent.
double json_form_percent(const struct costs *costs, double value);
