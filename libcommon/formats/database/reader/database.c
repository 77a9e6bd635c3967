#include "libcommon/formats/database/reader/storage.h"

static const struct stored_file_kind meta_kind = {DB_META_FILE, DB_META_TAG, DB_META_FOOTER,
                                                  DB_META_SECTION_COUNT};
static const struct stored_file_kind profile_kind = {DB_PROFILE_FILE, DB_PROFILE_TAG,
                                                     DB_PROFILE_FOOTER, DB_PROFILE_SECTION_COUNT};
static const struct stored_file_kind cct_kind = {DB_CCT_FILE, DB_CCT_TAG, DB_CCT_FOOTER, 1};
static const struct stored_file_kind trace_kind = {DB_TRACE_FILE, DB_TRACE_TAG, DB_TRACE_FOOTER, 1};

// The profile does not need them, and the largest file is the likeliest to be cut short.
static void read_traces_if_any(struct database *db)
{
    g_autofree char *path = g_build_filename(db->path, DB_TRACE_FILE, NULL);
    struct error err;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
        (stored_file_open(&db->storage->trace, db->path, &trace_kind, &err) &&
         read_traces(db, &err)))
        return;
    error_add_context(&err, "leaving out the traces of %s", db->path);
    db->trace_fault = g_string_chunk_insert(db->storage->names, err.text);
}

static bool read_all(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    if (!stored_file_open(&storage->meta, db->path, &meta_kind, err) ||
        !stored_file_open(&storage->profile, db->path, &profile_kind, err) ||
        !stored_file_open(&storage->cct, db->path, &cct_kind, err) || !read_names(db, err) ||
        !read_metrics(db, err) || !read_profiles(db, err) || !read_contexts(db, err))
        return false;
    read_traces_if_any(db);
    read_run(db);
    describe_metrics(db);
    return true;
}

static bool read_without_values(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    return stored_file_open(&storage->meta, db->path, &meta_kind, err) &&
           stored_file_open(&storage->trace, db->path, &trace_kind, err) && read_names(db, err) &&
           read_contexts(db, err) && read_profiles_from_run(db, err) && read_traces(db, err);
}

static struct database *open_with(bool (*read)(struct database *db, struct error *err),
                                  const char *path, struct error *err)
{
    OWNED(database) db = g_new0(struct database, 1);
    struct database_storage *storage = db->storage = g_new0(struct database_storage, 1);
    storage->names = g_string_chunk_new(1 << 16);
    storage->name_by_offset = g_hash_table_new(NULL, NULL);
    storage->function_list = g_ptr_array_new_with_free_func(g_free);
    storage->arrays = g_ptr_array_new_with_free_func(g_free);
    db->origins = &storage->origins;
    db->path = g_string_chunk_insert(storage->names, path);
    if (!read(db, err)) {
        error_add_context(err, "reading %s", path);
        return NULL;
    }
    return g_steal_pointer(&db);
}

struct database *database_open(const char *path, struct error *err)
{
    return open_with(read_all, path, err);
}

struct database *database_open_traces(const char *path, struct error *err)
{
    return open_with(read_without_values, path, err);
}

void database_close(struct database *db)
{
    if (!db)
        return;
    struct database_storage *storage = db->storage;
    mapped_file_close(&storage->meta.map);
    mapped_file_close(&storage->profile.map);
    mapped_file_close(&storage->cct.map);
    mapped_file_close(&storage->trace.map);
    g_string_chunk_free(storage->names);
    g_hash_table_unref(storage->name_by_offset);
    g_ptr_array_unref(storage->function_list);
    g_ptr_array_unref(storage->arrays);
    run_free(storage->run);
    g_free(storage->origins);
    g_free(storage);
    g_free(db);
}

bool database_has_traces(const struct database *db, struct error *err)
{
    return db->trace_count > 0 ||
           error_set(err, "%s has no traces%s", db->path,
                     db->trace_fault
                         ? " that can be read"
                         : "; measure with 'hpcrun -t' or a timer, and merge without --no-traces");
}

char *database_profile_name(const struct database *db, uint32_t profile)
{
    GString *name = g_string_new(NULL);
    const struct db_profile *of = &db->profiles[profile];
    for (uint32_t i = 0; i < of->identifier_count; i++) {
        const struct db_identifier *identifier = &of->identifiers[i];
        bool is_place =
            g_str_equal(identifier->kind, "NODE") || g_str_equal(identifier->kind, "CORE");
        if (is_place || (g_str_equal(identifier->kind, "RANK") && of->rank == NO_RANK))
            continue;
        g_autofree char *kind = g_ascii_strdown(identifier->kind, -1);
        g_string_append_printf(name, "%s%s %u", name->len ? " " : "", kind, identifier->logical_id);
    }
    if (name->len == 0)
        g_string_printf(name, "profile %u", profile + 1);
    return g_string_free(name, false);
}
