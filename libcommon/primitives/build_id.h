// Finds the build id among ELF notes.
// Signal-safe.
#pragma once

#include "libcommon/primitives/cursor.h"
#include "libcommon/primitives/module_identity.h"

#include <elf.h>

// The contents of the first note of that type whose owner is the four bytes of `owner`, or none.
// `alignment` is that of the notes' segment or section.
static inline struct cursor note_find(struct cursor notes, uint64_t alignment,
                                      const char owner[static 4], uint32_t wanted)
{
    size_t padding = alignment == 8 ? 7 : 3;
    while (cursor_left(&notes)) {
        uint32_t name_size = cursor_u32(&notes), size = cursor_u32(&notes);
        uint32_t type = cursor_u32(&notes);
        const uint8_t *name = cursor_take(&notes, name_size);
        cursor_take(&notes, -notes.offset & padding);
        const uint8_t *contents = cursor_take(&notes, size);
        if (contents && type == wanted && name_size == 4 && memcmp(name, owner, 4) == 0)
            return cursor_over(contents, size);
        cursor_take(&notes, -notes.offset & padding);
    }
    return (struct cursor){0};
}

// The id's first bytes, at most BUILD_ID_MAX of them; none if there is no id.
static inline struct cursor build_id_find(struct cursor notes, uint64_t alignment)
{
    struct cursor id = note_find(notes, alignment, "GNU", NT_GNU_BUILD_ID);
    id.size = id.size < BUILD_ID_MAX ? id.size : BUILD_ID_MAX;
    return id;
}

// Whether they hold the id that Go's linker gives a program.
static inline bool notes_are_of_go(struct cursor notes, uint64_t alignment)
{
    enum { GO_BUILD_ID = 4 };
    return note_find(notes, alignment, "Go\0", GO_BUILD_ID).size;
}
