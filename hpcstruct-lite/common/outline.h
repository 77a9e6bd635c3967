// Where the loop statements of source files begin and end, going by keywords and indentation.
// That serves C, C++, Fortran and Rust alike. In C, a loop without indentation has no body.
#pragma once

#include "libcommon/formats/structure/source_identity.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct statement {
    uint64_t first;    // the line of its first directive, or else its head
    uint32_t head;     // the line of its `for`, `while` or `do`
    uint32_t last;     // the last line of its body
    uint32_t to_outer; // how many statements back the one around it is, or 0
    bool has_schedule; // an OpenMP directive hands it out in chunks
};

struct outlines *outlines_new(void);
void outlines_free(struct outlines *outlines);

// The innermost loop statement that holds the line, or NULL. `path` must be an interned string.
// A file that is not the one that was compiled has none.
// Any thread may ask; the result lives as long as `outlines`.
const struct statement *outlines_find(struct outlines *outlines, const char *path,
                                      struct source_identity identity, uint32_t line);

static inline const struct statement *statement_outer(const struct statement *statement)
{
    return statement->to_outer ? statement - statement->to_outer : NULL;
}
