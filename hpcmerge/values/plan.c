#include "hpcmerge/values/plan.h"

#include <fcntl.h>

void plan_share(struct plan *plan)
{
    ranks_broadcast(&plan->metrics, sizeof plan->metrics);
    ranks_broadcast(&plan->context_count, sizeof plan->context_count);
    ranks_broadcast(&plan->profile_count, sizeof plan->profile_count);
    ranks_broadcast(&plan->traced, sizeof plan->traced);
    ranks_broadcast(&plan->blame_metrics, sizeof plan->blame_metrics);
    if (ranks_self() != 0) {
        plan->parent = g_new(uint32_t, plan->context_count);
        plan->nesting = g_new(uint8_t, plan->context_count);
        plan->clock_offsets_ns = g_new(int64_t, plan->profile_count);
    }
    ranks_broadcast(plan->clock_offsets_ns, plan->profile_count * sizeof *plan->clock_offsets_ns);
    ranks_broadcast(plan->parent, plan->context_count * sizeof *plan->parent);
    ranks_broadcast(plan->nesting, plan->context_count * sizeof *plan->nesting);
}

void plan_clear(struct plan *plan)
{
    g_clear_pointer(&plan->spool, spool_free);
    numbering_clear(&plan->numbering);
    g_clear_pointer(&plan->parent, g_free);
    g_clear_pointer(&plan->nesting, g_free);
    g_clear_pointer(&plan->clock_offsets_ns, g_free);
}

bool plan_create_file(const struct plan *plan, const char *name, uint64_t size,
                      struct shared_file *file, struct error *err)
{
    g_autofree char *path = g_build_filename(plan->folder, name, NULL);
    return ranks_agree(ranks_self() != 0 || shared_file_create(path, size, err), err) &&
           ranks_agree(shared_file_open(file, path, O_WRONLY, err), err);
}
