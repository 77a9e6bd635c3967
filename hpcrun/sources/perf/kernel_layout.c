#include "hpcrun/sources/perf/kernel_layout.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/primitives/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// A made-up address is a hash of its part's name, and then its offset in that part.
#define PART_SIZE_MAX (UINT64_C(1) << 28)

static void add_part(struct kernel_layout *layout, const char *name, uint64_t start, uint64_t size)
{
    if (layout->count == KERNEL_PART_MAX)
        return;
    uint64_t name_hash = hash_string(0, name);
    layout->parts[layout->count++] =
        (struct kernel_part){start, MIN(size, PART_SIZE_MAX), name_hash};
    layout->identity += hash_mix(name_hash, size); // Modules load in any order.
}

void kernel_layout_init(struct kernel_layout *layout, const char *build, uint64_t text_start,
                        FILE *modules)
{
    layout->identity = layout->count = 0;
    add_part(layout, build, text_start, PART_SIZE_MAX);
    char *line = NULL;
    // NAME SIZE REFERENCES USERS STATE 0xADDRESS [TAINTS]
    for (size_t room = 0; modules && getline(&line, &room, modules) > 0;) {
        char *size = strchr(line, ' '), *address = strstr(line, " 0x");
        if (!address)
            continue;
        *size++ = '\0';
        add_part(layout, line, strtoull(address + 1, NULL, 16), strtoull(size, NULL, 10));
    }
    free(line);
    qsort(layout->parts, layout->count, sizeof *layout->parts, address_compare);
}

uint64_t kernel_layout_place(const struct kernel_layout *layout, uint64_t address)
{
    const struct kernel_part *part = ADDRESS_FLOOR(layout->parts, layout->count, address);
    if (!part || address - part->start >= part->size)
        return KERNEL_NOWHERE;
    return part->name_hash * PART_SIZE_MAX + (address - part->start);
}
