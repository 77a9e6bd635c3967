// One entry of the summary's json document as a row of a table.
#pragma once

#include "hpcmerge/report/text/views.h"
#include "libcommon/analysis/findings/common/members.h"

enum { NUMBERS_WIDTH = 20 }; // of what entry_add_numbers adds

struct layout {
    const struct report *report;
    const struct screen *screen;
    const json_t *summary;
};

void entry_add_numbers(struct table *table, const json_t *entry);
// Each ends the row. A site is a line or a loop.
typedef void entry_fn(const struct layout *layout, struct table *table, const json_t *entry);
entry_fn entry_add_site, entry_add_function, entry_add_variable;

// A brief name, in which overloads and instances of a template keep enough to be told apart.
// Free with g_free.
char *entry_short_name(const struct layout *layout, const char *name);
// " -> MPI_Wait", with its share if that is not about all of the entry's; or "". Free with g_free.
char *entry_callee_text(const json_t *entry);

enum metric_unit unit_in(const json_t *object);
