// Reads a DWARF line table, whose bytes serve as its string sections too.
#include "hpcstruct-lite/dwarf/line_table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error err;
    struct cursor all = cursor_over(bytes, size);
    struct line_sections sections = {all, all, all};
    struct line_table *table = line_table_open(&sections, 0, &err);
    if (!table)
        return 0;
    for (size_t i = 0; i < line_table_file_count(table); i++) {
        g_free(line_table_path(table, i, "/build"));
        g_free(line_table_checksum(table, i));
    }
    g_autoptr(GArray) rows = line_table_rows(table, 2);
    for (guint i = 1; i < rows->len; i++)
        if (g_array_index(rows, struct line_row, i).elf_addr <
            g_array_index(rows, struct line_row, i - 1).elf_addr)
            abort();
    line_table_free(table);
    return 0;
}
