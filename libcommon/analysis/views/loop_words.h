// A loop's facts for people and for programs.
#pragma once

#include "libcommon/analysis/views/loop_costs.h"

// "scalar, divides" or "256-bit, unit stride"; NULL if nothing is known. Free with g_free.
char *loop_words(const struct loop_costs *loops, struct loop_profile profile);

// The names of the members that loop_form sets, in their order, up to a NULL.
extern const char *const loop_form_keys[];
// Sets them in `object`, each to null where it is not known.
void loop_form(json_t *object, const struct loop_costs *loops, struct loop_profile profile);

// "unit stride", "indirect"...
const char *loop_stride_name(enum stride stride);
// What users call the function with this link name. Free with g_free.
char *loop_callee_name(const char *link_name);
