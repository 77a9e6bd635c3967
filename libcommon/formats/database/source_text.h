// The lines of a source file that a database holds a copy of. A database may come from anyone, so
// nothing outside its folder is read, whatever its paths and symbolic links say.
#pragma once

#include "libcommon/formats/database/database.h"

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_SOURCE_LINES = 1 << 21 };

struct source_text {
    char **lines; // line n is lines[n - 1 - skipped]: valid UTF-8, without its line ending
    uint32_t line_count, skipped;
};

// NULL if there is no readable copy within those limits.
struct source_text *source_text_load(const struct database *db, const struct db_file *file);
// Only the `most` lines that end with line `last`.
struct source_text *source_text_load_part(const struct database *db, const struct db_file *file,
                                          uint32_t last, uint32_t most);
void source_text_free(struct source_text *text);
DEFINE_OWNER(source_text, source_text_free)

// NULL if `text` is NULL or has no such line.
const char *source_text_line(const struct source_text *text, uint32_t line);
