#include "hpctraceserver/engine/served.h"

#include "libcommon/database/trace.h"

#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

// A view of long traces touches a new page with each pixel, and mapping those would take most of
// its time. Short traces are left alone, since a view would read ones that it does not show.
static void ask_for_huge_pages(const struct database *db)
{
    uintptr_t begin = UINTPTR_MAX, end = 0;
    for (size_t i = 0; i < db->trace_count; i++) {
        const struct db_trace *trace = &db->traces[i];
        begin = MIN(begin, (uintptr_t)trace->records & -(uintptr_t)getpagesize());
        end = MAX(end, (uintptr_t)trace->records + trace->length * TRACE_RECORD_BYTES);
    }
    if (end > begin && (end - begin) / db->trace_count >= HUGE_PAGE_BYTES / 4)
        madvise((void *)begin, end - begin, MADV_HUGEPAGE);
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
    ask_for_huge_pages(db);
    struct served *served = g_new(struct served, 1);
    *served = (struct served){g_strdup(path), db, timeline_new(db)};
    g_ptr_array_add(list, served);
    return true;
}
