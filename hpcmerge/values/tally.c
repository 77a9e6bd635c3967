#include "hpcmerge/values/tally.h"

#include "hpcmerge/common/phase.h"
#include "hpcmerge/values/propagate.h"
#include "libcommon/messages/progress.h"

// A profile's contexts lie far apart in a large tree, so their counters are fetched ahead.
static void count_rows(struct tally *tally, const struct rows *rows)
{
    enum { ROWS_AHEAD = 32 };
    for (uint64_t row = 0; row < rows->size.contexts; row++) {
        size_t later = rows->index[MIN(row + ROWS_AHEAD, rows->size.contexts - 1)].context;
        __builtin_prefetch(&tally->own_values[later], 1);
        __builtin_prefetch(&tally->ids[later * tally->id_words]);
        uint32_t context = rows->index[row].context;
        uint64_t first = rows->index[row].first_value, end = rows_end(rows, row);
        __atomic_fetch_add(&tally->own_values[context], end - first, __ATOMIC_RELAXED);
        for (uint64_t i = first; i < end; i++) {
            uint16_t id = rows->values[i].metric_id;
            uint64_t *word = &tally->ids[(size_t)context * tally->id_words + id / 64];
            uint64_t bit = UINT64_C(1) << id % 64;
            if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & bit))
                __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
        }
    }
}

bool tally_values(const struct plan *plan, struct tally *tally, struct error *err)
{
    phase_begin(plan->settings, "counting values", plan->spool->profiles->len);
    size_t contexts = plan->context_count;
    tally->id_words = (plan_id_count(plan) + 63) / 64;
    tally->profiles = g_new0(struct rows_size, plan->profile_count);
    tally->own_values = g_new0(uint64_t, contexts);
    tally->values = g_new(uint64_t, contexts);
    tally->ids = g_new0(uint64_t, contexts * tally->id_words);
#pragma omp parallel num_threads(plan_profile_jobs(plan))
    {
        OWNED(propagator) propagator = propagator_new(plan);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = 0; i < plan->spool->profiles->len; i++) {
            const struct rows *rows = propagate(propagator, i);
            tally->profiles[plan->numbering.profile[i]] = rows->size;
            count_rows(tally, rows);
            progress_advance(1);
        }
    }
    memcpy(tally->values, tally->own_values, contexts * sizeof *tally->values);
    ranks_reduce(tally->values, contexts, RANKS_SUM);
    ranks_reduce(tally->ids, contexts * tally->id_words, RANKS_OR);
    ranks_reduce((uint64_t *)tally->profiles,
                 plan->profile_count * sizeof *tally->profiles / sizeof(uint64_t), RANKS_SUM);
    return ranks_agree(shared_file_check(&plan->spool->file, err), err);
}

void tally_keep_profiles(struct tally *tally)
{
    g_clear_pointer(&tally->values, g_free);
    g_clear_pointer(&tally->own_values, g_free);
    g_clear_pointer(&tally->ids, g_free);
}

void tally_clear(struct tally *tally)
{
    tally_keep_profiles(tally);
    g_free(tally->profiles);
}

uint32_t tally_id_count(const struct tally *tally, uint32_t context)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < tally->id_words; word++)
        count += __builtin_popcountll(tally->ids[(size_t)context * tally->id_words + word]);
    return count;
}
