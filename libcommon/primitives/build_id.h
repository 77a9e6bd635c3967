// Finds the build id among ELF notes.
// Signal-safe.
#pragma once

#include "libcommon/primitives/cursor.h"
#include "libcommon/primitives/module_identity.h"

#include <elf.h>

// `alignment` is that of the notes' segment or section. The id's first bytes, at most BUILD_ID_MAX
// of them; none if there is no id.
static inline struct cursor build_id_find(struct cursor notes, uint64_t alignment)
{
    size_t padding = alignment == 8 ? 7 : 3;
    while (cursor_left(&notes)) {
        uint32_t name_size = cursor_u32(&notes), size = cursor_u32(&notes);
        uint32_t type = cursor_u32(&notes);
        const uint8_t *name = cursor_take(&notes, name_size);
        cursor_take(&notes, -notes.offset & padding);
        const uint8_t *id = cursor_take(&notes, size);
        if (id && type == NT_GNU_BUILD_ID && name_size == 4 && memcmp(name, "GNU", 4) == 0)
            return cursor_over(id, size < BUILD_ID_MAX ? size : BUILD_ID_MAX);
        cursor_take(&notes, -notes.offset & padding);
    }
    return (struct cursor){0};
}
