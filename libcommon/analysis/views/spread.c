#include "libcommon/analysis/views/spread.h"

#include "libcommon/analysis/views/breakdown.h"
#include "libcommon/analysis/views/threads.h"

// A row's cost is what its contexts hold, less what lies below them if it is an own cost.
enum part { HELD, BELOW };

struct peer_sum {
    double parts[2];
    uint32_t next; // the peer touched before this one, plus one
    bool touched;
};

// Most rows of a large run touch few peers, so those are chained.
struct summing {
    const struct thread_cost *threads; // NULL to sum by profile instead
    struct peer_sum *sums;
    uint32_t last;
    enum part part;
};

static void take_value(uint32_t profile, double value, void *closure)
{
    struct summing *summing = closure;
    uint32_t peer = summing->threads ? summing->threads[profile].peer : profile;
    if (peer == NO_PEER)
        return;
    struct peer_sum *sum = &summing->sums[peer];
    sum->parts[summing->part] += value;
    if (!sum->touched) {
        sum->touched = true;
        sum->next = summing->last;
        summing->last = peer + 1;
    }
}

static bool sum_below(const struct costs *costs, uint32_t context, struct summing *summing,
                      struct error *err)
{
    summing->part = BELOW;
    for (uint32_t c = context + 1; c < costs->contexts[context].end;
         c = costs->hidden[c] ? c + 1 : costs->contexts[c].end) {
        if (!costs->hidden[c] && !breakdown_visit(costs, c, take_value, summing, err))
            return false;
    }
    return true;
}

static bool sum_row(const struct costs *costs, const struct row *row, struct summing *summing,
                    struct error *err)
{
    uint32_t counted_until = 0;
    for (uint32_t i = 0; i < row->member_count; i++) {
        uint32_t context = row->members[i].context;
        if (context < counted_until && !row->is_own_cost)
            continue;
        counted_until = costs->contexts[context].end;
        summing->part = HELD;
        if (!breakdown_visit(costs, context, take_value, summing, err) ||
            (row->is_own_cost && !sum_below(costs, context, summing, err)))
            return false;
    }
    return true;
}

struct spread_peers spread_peers(const struct costs *costs)
{
    struct error unused; // The spread of any row fails with it too.
    const struct thread_table *table = thread_table_of(costs, &unused);
    return table ? (struct spread_peers){table->peers_are_ranks, table->peer_count}
                 : (struct spread_peers){0};
}

bool spread_of_row(const struct view *view, const struct row *row, struct spread *spread,
                   struct error *err)
{
    const struct costs *costs = view_costs(view);
    const struct thread_table *table = thread_table_of(costs, err);
    if (!table)
        return false;
    if (!costs->breakdown->peer_sums)
        costs->breakdown->peer_sums = g_new0(struct peer_sum, table->peer_count);
    struct summing summing = {.threads = table->threads, .sums = costs->breakdown->peer_sums};
    bool summed = sum_row(costs, row, &summing, err);

    *spread = (struct spread){.min = INFINITY};
    uint32_t touched = 0;
    double mean = 0, squares = 0; // of the touched peers, by Welford's method
    for (; summing.last; touched++) {
        struct peer_sum *sum = &summing.sums[summing.last - 1];
        double cost = cost_difference(sum->parts[HELD], sum->parts[BELOW]);
        spread->min = MIN(spread->min, cost);
        spread->max = MAX(spread->max, cost);
        spread->mean += cost;
        double step = cost - mean;
        mean += step / (touched + 1);
        squares += step * (cost - mean);
        summing.last = sum->next;
        *sum = (struct peer_sum){0};
    }
    if (touched == 0 || touched < table->peer_count)
        spread->min = 0;
    double count = MAX(table->peer_count, 1);
    spread->mean /= count;
    spread->deviation = sqrt((squares + mean * spread->mean * (count - touched)) / count);
    return summed;
}

// Adds the row's cost in each chosen profile to `by_profile`.
static bool spread_by_profile(const struct view *view, const struct row *row, double *by_profile,
                              struct error *err)
{
    const struct costs *costs = view_costs(view);
    g_autofree struct peer_sum *sums = g_new0(struct peer_sum, costs->db->profile_count);
    if (!sum_row(costs, row, &(struct summing){.sums = sums}, err))
        return false;
    for (uint32_t i = 0; i < costs->db->profile_count; i++)
        by_profile[i] += cost_difference(sums[i].parts[HELD], sums[i].parts[BELOW]);
    return true;
}

bool spread_by_peer(const struct view *view, const struct row *row, double *by_peer,
                    struct error *err)
{
    const struct costs *costs = view_costs(view);
    const struct thread_table *table = thread_table_of(costs, err);
    g_autofree double *by_profile = g_new0(double, costs->db->profile_count);
    if (!table || !spread_by_profile(view, row, by_profile, err))
        return false;
    for (uint32_t i = 0; i < costs->db->profile_count; i++) {
        if (table->threads[i].peer != NO_PEER)
            by_peer[table->threads[i].peer] += by_profile[i];
    }
    return true;
}

char *spread_peer_name(const struct costs *costs, uint32_t peer)
{
    const struct thread_table *table = costs->breakdown->threads;
    uint32_t profile = table->peer_profiles[peer];
    return table->peers_are_ranks ? g_strdup_printf("rank %d", costs->db->profiles[profile].rank)
                                  : database_profile_name(costs->db, profile);
}
