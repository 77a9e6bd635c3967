// Where a cause lies: in which code, and in which ranks and threads.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// A new object {context, function, file, line, ranks, threads}. `context` may be ROOT_CONTEXT, and
// `profiles`, which is by profile, NULL; those members are then null.
json_t *place_form(const struct summary *summary, uint32_t context, const bool *profiles);

// "solve (a.c:12)", or the function alone, of such an object. Free with g_free.
char *place_text(const json_t *place);
