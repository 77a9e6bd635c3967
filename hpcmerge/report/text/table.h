// Text in aligned columns. A row is cells, which line up, and then a tail, which does not: a name,
// folded to the room that is left, and notes after it.
#pragma once

#include "hpcmerge/report/text/screen.h"
#include "libcommon/base/io/cleanup.h"

enum alignment { RIGHT, LEFT };

struct table;
struct table *table_new(const struct screen *screen, bool full_names);
void table_free(struct table *table);
DEFINE_OWNER(table, table_free)

// Each adds to the current row.
void table_cell(struct table *table, enum alignment alignment, enum style style, const char *text);
PRINTF_LIKE(3) void table_number(struct table *table, enum style style, const char *format, ...);
// A cell that joins the one before it without a gap, and is not padded: a part of a stacked bar.
void table_piece(struct table *table, enum style style, const char *text);

struct table_tail {
    unsigned indent;
    const char *name; // never cut without a mark, and kept apart from the other names
    enum style style;
    const char *note; // short, and kept whole; without a name to fold, left out if too long
    bool keeps_note;  // such a note gets a line of its own instead
    const char *text; // cut where the screen ends; those of rows without a name line up
};
// Any string may be NULL.
void table_end_row(struct table *table, struct table_tail tail);

unsigned table_row_count(const struct table *table);
void table_print(struct table *table);
