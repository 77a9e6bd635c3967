#include "hpctraceserver/engine/served.h"

#include "libcommon/formats/database/layout.h"
#include "libcommon/formats/database/trace.h"

static void find_records(struct served *served)
{
    for (size_t i = 0; i < served->db->trace_count; i++) {
        const struct db_trace *trace = &served->db->traces[i];
        const uint8_t *end = trace->records + trace->length * TRACE_RECORD_BYTES;
        served->records_begin = i ? MIN(served->records_begin, trace->records) : trace->records;
        served->records_end = i ? MAX(served->records_end, end) : end;
    }
}

// Zeros if there is no such file.
static struct stat meta_status(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, DB_META_FILE, NULL);
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static void served_free(void *item)
{
    struct served *served = item;
    timeline_free(served->timeline);
    database_close(served->db);
    g_free(served->path);
    g_free(served);
}

GPtrArray *served_list_new(void)
{
    return g_ptr_array_new_with_free_func(served_free);
}

bool served_list_open(GPtrArray *list, const char *path, struct error *err)
{
    struct database *db = database_open(path, err);
    if (!db)
        return false;
    struct served *served = g_new(struct served, 1);
    *served = (struct served){.path = g_strdup(path), .db = db, .timeline = timeline_new(db)};
    served->opened = meta_status(path);
    find_records(served);
    g_ptr_array_add(list, served);
    return true;
}

bool served_is_outdated(const struct served *served)
{
    struct stat now = meta_status(served->path);
    return now.st_ino != served->opened.st_ino || now.st_mtime != served->opened.st_mtime;
}
