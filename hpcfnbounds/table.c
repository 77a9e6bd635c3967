#include "hpcfnbounds/table.h"

#include "libcommon/binary/address_search.h"

GArray *table_cut_points(const struct bounds *bounds)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < bounds->count; i++)
        g_array_append_val(points, bounds->functions[i].start);
    for (size_t i = 0; i < bounds->binary->section_count; i++) {
        const struct section *section = &bounds->binary->sections[i];
        uint64_t ends[] = {section->elf_addr, section->elf_addr + section->size};
        if (section_is_code(section))
            g_array_append_vals(points, ends, G_N_ELEMENTS(ends));
    }
    g_array_sort(points, address_compare);
    uint64_t *words = (uint64_t *)points->data;
    guint count = 0;
    for (guint i = 0; i < points->len; i++)
        if (count == 0 || words[i] != words[count - 1])
            words[count++] = words[i];
    return g_array_set_size(points, count);
}
