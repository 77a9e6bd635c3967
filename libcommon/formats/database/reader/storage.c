#include "libcommon/formats/database/reader/storage.h"

#include "libcommon/formats/database/escape.h"

void *storage_allocate(struct database_storage *storage, size_t count, size_t size)
{
    void *array = g_malloc0_n(count, size);
    g_ptr_array_add(storage->arrays, array);
    return array;
}

const char *storage_raw_name(const struct database_storage *storage, uint64_t at)
{
    struct cursor in = cursor_over(storage->meta.map.bytes, storage->meta.map.size);
    cursor_seek(&in, at);
    const char *name = cursor_string(&in);
    return at && !in.overrun ? name : NULL;
}

const char *storage_name(struct database_storage *storage, uint64_t at)
{
    char *name = g_hash_table_lookup(storage->name_by_offset, GSIZE_TO_POINTER(at));
    if (name)
        return name;
    const char *raw = storage_raw_name(storage, at);
    if (!raw)
        return NULL;
    // Only names that overlap can add up to more than the file.
    storage->name_bytes += strlen(raw);
    if (storage->name_bytes > 4 * storage->meta.map.size)
        return NULL;

    g_autofree char *bytes = name_unescape(raw);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    name = g_string_chunk_insert_const(storage->names, text);
    g_hash_table_insert(storage->name_by_offset, GSIZE_TO_POINTER(at), name);
    return name;
}
