#include "libcommon/formats/database/reader/stored_file.h"

#include <glib.h>

bool stored_file_open(struct stored_file *file, const char *folder,
                      const struct stored_file_kind *kind, struct error *err)
{
    g_autofree char *path = g_build_filename(folder, kind->name, NULL);
    file->name = kind->name;
    if (!mapped_file_open(&file->map, path, err))
        return false;

    const struct stored_file_header *header = STORED_ARRAY(file, stored_file_header, 0, 1);
    if (!header || memcmp(header->magic, DB_MAGIC, sizeof header->magic) != 0 ||
        memcmp(header->tag, kind->tag, sizeof header->tag) != 0)
        return error_set(err, "%s does not start like a database's file", kind->name);
    if (header->major != DB_MAJOR)
        return error_set(err, "%s has version %u.%u, and only version %d can be read", kind->name,
                         header->major, header->minor, DB_MAJOR);

    file->sections = STORED_ARRAY(file, stored_section, sizeof *header, kind->section_count);
    const uint8_t *footer = file->map.bytes + file->map.size - DB_FOOTER_SIZE;
    if (!file->sections || memcmp(footer, kind->footer, DB_FOOTER_SIZE) != 0)
        return error_set(err, "%s is cut short; copy it again, or run hpcmerge again", kind->name);
    return true;
}

bool stored_table_find(const struct stored_file *file, struct stored_table *table,
                       size_t known_size)
{
    table->records = stored_records(file, table->at, table->count, table->record_size);
    return table->records && (table->count == 0 || table->record_size >= known_size);
}

bool stored_file_damaged(const struct stored_file *file, const char *part, struct error *err)
{
    return error_set(err, "%s is damaged in its %s; copy it again, or run hpcmerge again",
                     file->name, part);
}
