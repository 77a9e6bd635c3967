#include "hpctraceserver/engine/served.h"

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
    *served = (struct served){g_strdup(path), db, timeline_new(db)};
    g_ptr_array_add(list, served);
    return true;
}
