// The first screen about a run: what ran, where its time went, and what to do next.
#pragma once

#include "libcommon/analysis/views/query.h"

#include <jansson.h>

// An object in the form that share/doc/exports.md describes, written by parts/ and kinds/.
// What is not known is null. Free with json_decref.
json_t *summary_compute(const struct query *query, struct error *err);
