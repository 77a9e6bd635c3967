// What the four .db files share: a header that lists the sections, and a footer.
#pragma once

#include "libcommon/base/io/shared_file.h"
#include "libcommon/formats/database/layout.h"

static inline uint64_t align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static inline uint64_t frame_header_size(size_t section_count)
{
    return sizeof(struct stored_file_header) + section_count * sizeof(struct stored_section);
}

// The size of a file whose contents end at `end`.
static inline uint64_t frame_file_size(uint64_t end)
{
    return align_up(end, 8) + DB_FOOTER_SIZE;
}

void frame_write(struct shared_file *file, const char *tag, const char *footer,
                 const struct stored_section *sections, size_t section_count, uint64_t end);
