#include "hpcmerge/survey/spool.h"

#include "libcommon/mpi/ranks.h"

#include <fcntl.h>
#include <stdatomic.h>

struct spool *spool_new(const char *folder, struct error *err)
{
    OWNED(spool) spool = g_new0(struct spool, 1);
    spool->profiles = g_array_new(FALSE, FALSE, sizeof(struct spooled_profile));
    spool->traced_files = g_array_new(FALSE, FALSE, sizeof(struct traced_file));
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
    g_array_unref(spool->traced_files);
    g_free(spool);
}

void spool_reserve(struct spool *spool, const struct measured_profile *profile,
                   struct spooled_profile *place)
{
    place->value_count = profile->value_count;
    place->keyed_count = profile->keyed_count;
    place->measured_trace_length = profile->trace_length;
    place->node_count = place->trace_length ? profile->node_count : 0;
    place->at = atomic_fetch_add(&spool->size, place->value_count * sizeof(struct measured_value) +
                                                   place->node_count * sizeof(uint32_t) +
                                                   place->keyed_count * sizeof(struct keyed_value));
}

void spool_add_file(struct spool *spool, uint32_t input, const struct spooled_profile *profiles,
                    uint32_t count)
{
    struct traced_file file = {input, spool->profiles->len, count};
    g_array_append_vals(spool->profiles, profiles, count);
    while (file.profile_count && !profiles[file.profile_count - 1].trace_length)
        file.profile_count--;
    if (file.profile_count)
        g_array_append_val(spool->traced_files, file);
}

void spool_add_derived(struct spool *spool, uint32_t index, struct shared_file *from, uint64_t at,
                       uint64_t size)
{
    struct spooled_profile *place = &g_array_index(spool->profiles, struct spooled_profile, index);
    g_autofree void *values = g_malloc(size);
    place->derived_at = atomic_fetch_add(&spool->size, size);
    place->derived_count = size / sizeof(struct measured_value);
    if (shared_file_read(from, values, size, at))
        shared_file_write(&spool->file, values, size, place->derived_at);
}
