// One of a database's .db files, mapped. Every offset in it is checked against its size.
#pragma once

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/primitives/cursor.h"

struct stored_file {
    struct mapped_file map;
    const char *name;
    const struct stored_section *sections;
};

struct stored_file_kind {
    const char *name, *tag, *footer;
    unsigned section_count;
};

// Checks the opening bytes, the version and the footer. Close `file->map` also after a failure.
bool stored_file_open(struct stored_file *file, const char *folder,
                      const struct stored_file_kind *kind, struct error *err);

// `count` records of `size` bytes at offset `at`, or NULL if they are not all in the file.
static inline const void *stored_records(const struct stored_file *file, uint64_t at,
                                         uint64_t count, uint64_t size)
{
    struct cursor in = cursor_over(file->map.bytes, file->map.size);
    cursor_seek(&in, count ? at : 0);
    return cursor_take_array(&in, count, size);
}

#define STORED_ARRAY(file, type, at, count)                                                        \
    ((const struct type *)stored_records(file, at, count, sizeof(struct type)))
#define STORED_HEADER(file, type, section) STORED_ARRAY(file, type, (file)->sections[section].at, 1)

// An array whose records may be larger than the struct that we know them by.
struct stored_table {
    uint64_t at;
    uint32_t count, record_size;
    const uint8_t *records; // set by stored_table_find
};

bool stored_table_find(const struct stored_file *file, struct stored_table *table,
                       size_t known_size);

static inline const void *stored_table_record(const struct stored_table *table, uint32_t index)
{
    return table->records + (size_t)index * table->record_size;
}

// The index of the record at offset `at`; false if none starts there.
static inline bool stored_table_index(const struct stored_table *table, uint64_t at,
                                      uint32_t *index)
{
    uint64_t distance = at - table->at;
    if (distance >= (uint64_t)table->count * table->record_size || distance % table->record_size)
        return false;
    *index = (uint32_t)(distance / table->record_size);
    return true;
}

// Fails with a message that names the file and the `part` of it that is wrong.
bool stored_file_damaged(const struct stored_file *file, const char *part, struct error *err);
