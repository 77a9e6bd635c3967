#include "hpcmerge/survey/spool.h"

#include "libcommon/mpi/ranks.h"

#include <fcntl.h>
#include <stdatomic.h>

struct spool *spool_new(const char *folder, struct error *err)
{
    OWNED(spool) spool = g_new0(struct spool, 1);
    spool->profiles = g_array_new(FALSE, FALSE, sizeof(struct spooled_profile));
    g_autofree char *path = g_strdup_printf("%s/spool-%d", folder, ranks_self());
    if (!shared_file_create(path, 0, err) || !shared_file_open(&spool->file, path, O_RDWR, err))
        return NULL;
    unlink(path);
    return g_steal_pointer(&spool);
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    shared_file_close(&spool->file);
    g_array_unref(spool->profiles);
    g_free(spool);
}

struct spooled_profile spool_reserve(struct spool *spool, const struct measured_profile *profile,
                                     uint64_t trace_length)
{
    struct spooled_profile place = {.value_count = profile->value_count,
                                    .node_count = trace_length ? profile->node_count : 0};
    place.at = atomic_fetch_add(&spool->size, spooled_event_at(&place, trace_length));
    return place;
}
