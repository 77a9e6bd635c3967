// One line table of DWARF 2 to 5: its files, and the source position of each address.
//
// This is here to be right, not to be fast. libdw sorts the rows of all sequences together, so the
// lines of a function that the linker dropped, whose addresses count from 0, land on other code,
// and its interface cannot tell them apart again.
#pragma once

#include "libcommon/binary/binary.h"

#include <glib.h>

#define NO_FILE UINT32_MAX

struct line_sections {
    struct cursor line, line_str, str;
};

// In force up to the next row.
struct line_row {
    uint64_t elf_addr;
    uint32_t file; // NO_FILE where no code follows
    uint32_t line, column;
};

struct line_table;

// The table at `offset` in .debug_line. The bytes of the sections must outlive it.
struct line_table *line_table_open(const struct line_sections *sections, uint64_t offset,
                                   struct error *err);
void line_table_free(struct line_table *table);

size_t line_table_file_count(const struct line_table *table);
// The path of a file as the compiler saw it, or NULL. `compile_folder` may be NULL. Use g_free.
char *line_table_path(const struct line_table *table, size_t file, const char *compile_folder);
// Its MD5 in hexadecimal, or NULL. Use g_free.
char *line_table_checksum(const struct line_table *table, size_t file);

// Ascending rows, without those of code that starts below `lowest`. Free with g_array_unref.
GArray *line_table_rows(const struct line_table *table, uint64_t lowest);
