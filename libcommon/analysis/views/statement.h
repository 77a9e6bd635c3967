// Compilers charge a statement of several lines to any of them, gfortran to the last. A reader
// knows it by its start.
#pragma once

#include "libcommon/formats/database/source_text.h"

// The line on which the statement starts that goes on at `line`. `text` may be NULL.
uint32_t statement_first_line(const struct source_text *text, const struct db_file *file,
                              uint32_t line);

// The statement from its start through `line`, joined into one line without marks of continuation.
// NULL if there is no such text. Free with g_free.
char *statement_text(const struct database *db, const struct db_file *file, uint32_t line);
