// The title, and the tables of kinds, modules and files.
#include "libcommon/formats/database/reader/storage.h"

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static bool find_table(struct database_storage *storage, enum db_meta_section section,
                       size_t known_size, struct stored_table *table)
{
    const struct stored_table_header *header =
        STORED_HEADER(&storage->meta, stored_table_header, section);
    if (!header)
        return false;
    *table = (struct stored_table){header->records_at, header->count, header->record_size, NULL};
    return stored_table_find(&storage->meta, table, known_size);
}

static bool read_general(struct database *db)
{
    const struct stored_general *general =
        STORED_HEADER(&db->storage->meta, stored_general, DB_META_GENERAL);
    if (!general)
        return false;
    db->title = general->title_at ? storage_name(db->storage, general->title_at) : "";
    db->description =
        general->description_at ? storage_name(db->storage, general->description_at) : "";
    return db->title && db->description;
}

static bool read_kinds(struct database_storage *storage)
{
    const struct stored_kinds_header *header =
        STORED_HEADER(&storage->meta, stored_kinds_header, DB_META_KINDS);
    if (!header)
        return false;
    struct cursor in = cursor_over(storage->meta.map.bytes, storage->meta.map.size);
    cursor_seek(&in, header->names_at);
    for (unsigned kind = 0; kind < header->count; kind++) {
        storage->kind_names[kind] = storage_name(storage, cursor_u64(&in));
        if (!storage->kind_names[kind])
            return false;
    }
    return true;
}

static bool read_modules(struct database *db)
{
    struct database_storage *storage = db->storage;
    if (!find_table(storage, DB_META_MODULES, sizeof(struct stored_path), &storage->modules))
        return false;
    db->module_count = storage->modules.count;
    struct db_module *modules = storage_allocate(storage, db->module_count, sizeof *modules);
    for (uint32_t i = 0; i < db->module_count; i++) {
        const struct stored_path *record = stored_table_record(&storage->modules, i);
        const char *path = storage_name(storage, record->path_at);
        if (!path)
            return false;
        modules[i] = (struct db_module){.path = path, .name = last_part(path), .index = i};
    }
    db->modules = modules;
    return true;
}

static bool read_files(struct database *db)
{
    struct database_storage *storage = db->storage;
    if (!find_table(storage, DB_META_FILES, sizeof(struct stored_path), &storage->files))
        return false;
    db->file_count = storage->files.count;
    struct db_file *files = storage_allocate(storage, db->file_count, sizeof *files);
    for (uint32_t i = 0; i < db->file_count; i++) {
        const struct stored_path *record = stored_table_record(&storage->files, i);
        const char *path = storage_name(storage, record->path_at);
        if (!path)
            return false;
        files[i] = (struct db_file){.path = path, .name = last_part(path), .index = i};
        if (record->flags & DB_FILE_COPIED) {
            files[i].copy = storage_raw_name(storage, record->path_at);
            if (g_str_has_prefix(path, DB_SOURCE_FOLDER "/"))
                files[i].path += strlen(DB_SOURCE_FOLDER);
        }
    }
    db->files = files;
    return true;
}

bool read_names(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    if (!read_general(db))
        return stored_file_damaged(&storage->meta, "title", err);
    if (!read_kinds(storage))
        return stored_file_damaged(&storage->meta, "kinds of identifiers", err);
    if (!read_modules(db))
        return stored_file_damaged(&storage->meta, "modules", err);
    if (!read_files(db))
        return stored_file_damaged(&storage->meta, "source files", err);
    return find_table(storage, DB_META_FUNCTIONS, sizeof(struct stored_function),
                      &storage->functions) ||
           stored_file_damaged(&storage->meta, "functions", err);
}
