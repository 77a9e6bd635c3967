#include "libcommon/formats/database/writer/frame.h"

#include <string.h>

void frame_write(struct shared_file *file, const char *tag, const char *footer,
                 const struct stored_section *sections, size_t section_count, uint64_t end)
{
    struct stored_file_header header = {.major = DB_MAJOR, .minor = DB_MINOR};
    memcpy(header.magic, DB_MAGIC, sizeof header.magic);
    memcpy(header.tag, tag, sizeof header.tag);
    shared_file_write(file, &header, sizeof header, 0);
    shared_file_write(file, sections, section_count * sizeof *sections, sizeof header);
    shared_file_write(file, footer, DB_FOOTER_SIZE, frame_file_size(end) - DB_FOOTER_SIZE);
}
