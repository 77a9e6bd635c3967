#include "hpcstruct-lite/flow/landing_pads.h"

#include "libcommon/primitives/eh_frame/eh_frame.h"

#include <dwarf.h>

void landing_pads_read(const struct binary *binary, const struct function *part, GArray *sites)
{
    if (!part->lsda)
        return;
    struct cursor in = binary_cursor_at(binary, part->lsda);
    uint8_t encoding = cursor_u8(&in);
    uint64_t pad_base =
        encoding == DW_EH_PE_omit ? part->start : eh_read_pointer(&in, part->lsda, encoding);
    if (cursor_u8(&in) != DW_EH_PE_omit)
        cursor_uleb(&in); // Where the types are.
    encoding = cursor_u8(&in);
    struct cursor table = cursor_split(&in, cursor_uleb(&in));
    for (uint64_t previous_end = part->start; cursor_left(&table);) {
        struct call_site site = {.start = part->start + eh_read_pointer(&table, 0, encoding)};
        site.end = site.start + eh_read_pointer(&table, 0, encoding);
        uint64_t pad = eh_read_pointer(&table, 0, encoding);
        cursor_uleb(&table); // The action.
        if (table.overrun || site.start < previous_end || site.end <= site.start ||
            site.end > part->end)
            return;
        previous_end = site.end;
        site.pad = pad_base + pad;
        if (pad)
            g_array_append_val(sites, site);
    }
}
