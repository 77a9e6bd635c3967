#include "hpctraceserver/engine/served.h"

#include "libcommon/database/trace.h"

static void find_records(struct served *served)
{
    for (size_t i = 0; i < served->db->trace_count; i++) {
        const struct db_trace *trace = &served->db->traces[i];
        const uint8_t *end = trace->records + trace->length * TRACE_RECORD_BYTES;
        served->records_begin = i ? MIN(served->records_begin, trace->records) : trace->records;
        served->records_end = i ? MAX(served->records_end, end) : end;
    }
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
    find_records(served);
    g_ptr_array_add(list, served);
    return true;
}
