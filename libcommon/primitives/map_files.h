// The kernel's links to the files behind a process's mappings. Anyone may read one; following it
// takes privileges.
// Signal-safe.
#pragma once

#include "libcommon/primitives/text.h"

enum { MAP_FILE_LINK_SIZE = 64 };

// It exists only if a mapping has exactly these bounds.
static inline const char *map_file_link(char link[static MAP_FILE_LINK_SIZE], uintptr_t start,
                                        uintptr_t end)
{
    struct text text = text_over(link, MAP_FILE_LINK_SIZE);
    TEXT_ADD(&text, "/proc/self/map_files/");
    text_add_number(&text, start, 16, 1);
    TEXT_ADD(&text, "-");
    text_add_number(&text, end, 16, 1);
    return link;
}
