#include "libcommon/analysis/views/threads.h"

#include "libcommon/analysis/views/breakdown.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/waits.h"
#include "libcommon/mpi/launchers.h"

#include <string.h>

// Of the busiest thread's cost, and of all threads' cost.
static const double HELPER_SHARE = 0.02, ALL_HELPERS_SHARE = 0.05;

struct activity_change {
    struct thread_cost *threads;
    double (*left)[ACTIVITY_COUNT]; // by profile: what passes on to another activity
    enum activity from, to;
};

static void take_total(uint32_t profile, double value, void *threads)
{
    struct thread_cost *thread = (struct thread_cost *)threads + profile;
    thread->total += value;
    thread->by_activity[ACTIVITY_NONE] += value;
}

static void take_change(uint32_t profile, double value, void *closure)
{
    const struct activity_change *change = closure;
    change->threads[profile].by_activity[change->to] += value;
    change->left[profile][change->from] += value;
}

// Only the few contexts where the activity changes are read.
static bool sum_activities(const struct costs *costs, struct thread_table *table, struct error *err)
{
    uint32_t count = costs->db->profile_count;
    g_autofree void *left = g_malloc0_n(count, sizeof(double[ACTIVITY_COUNT]));
    struct activity_change change = {.threads = table->threads, .left = left};
    if (!breakdown_visit(costs, ROOT_CONTEXT, take_total, table->threads, err))
        return false;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        change.from = table->activities[costs->contexts[c].parent];
        change.to = table->activities[c];
        if (change.from != change.to && costs->columns[0].inclusive[c] != 0 &&
            !breakdown_visit(costs, c, take_change, &change, err))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        double *by_activity = table->threads[i].by_activity;
        for (unsigned a = 0; a < ACTIVITY_COUNT; a++)
            by_activity[a] = cost_difference(by_activity[a], change.left[i][a]);
    }
    return true;
}

static double largest(const double *values, uint32_t count)
{
    double most = 0;
    for (uint32_t i = 0; i < count; i++)
        most = MAX(most, values[i]);
    return most;
}

// Each profile's cost outside the helper threads' code. On the wall clock, a thread that only waits
// for others would seem as busy as they are, so such waits count only if nobody does much else.
static bool sum_busy(const struct costs *costs, const uint8_t *activities, double *busy,
                     struct error *err)
{
    uint32_t count = costs->db->profile_count;
    g_autofree bool *counts = g_new(bool, costs->context_count);
    for (uint32_t c = 0; c < costs->context_count; c++)
        counts[c] = activities[c] != ACTIVITY_NONE;
    if (!breakdown_sum_where(costs, counts, busy, err))
        return false;
    if (costs->columns[0].metric->role != METRIC_REAL_TIME)
        return true;
    g_autofree uint8_t *waits = waits_classify(costs->db, origin_classify(costs->db));
    for (uint32_t c = 0; c < costs->context_count; c++)
        counts[c] &= waits[c] != WAIT_THREADS && waits[c] != WAIT_CHILD && waits[c] != WAIT_POLL;
    g_autofree double *awake = g_new0(double, count);
    if (!breakdown_sum_where(costs, counts, awake, err))
        return false;
    if (largest(awake, count) > HELPER_SHARE * largest(busy, count))
        memcpy(busy, awake, count * sizeof *busy);
    return true;
}

static int by_rank_and_thread(const void *left, const void *right, void *profiles)
{
    const struct db_profile *a = (const struct db_profile *)profiles + *(const uint32_t *)left;
    const struct db_profile *b = (const struct db_profile *)profiles + *(const uint32_t *)right;
    // As unsigned numbers, "none" comes last.
    uint64_t a_key = (uint64_t)(uint32_t)a->rank << 32 | (uint32_t)a->thread;
    uint64_t b_key = (uint64_t)(uint32_t)b->rank << 32 | (uint32_t)b->thread;
    return (a_key > b_key) - (a_key < b_key);
}

static void order_profiles(const struct costs *costs, struct thread_table *table)
{
    const struct database *db = costs->db;
    uint32_t count = 0;
    for (uint32_t i = 0; i < db->profile_count; i++) {
        table->threads[i].peer = NO_PEER;
        if (costs->query->selected[i])
            table->order[count++] = i;
        table->stream_count +=
            query_covers(costs->query, i) && db->profiles[i].kind == PROFILE_STREAM;
    }
    g_qsort_with_data(table->order, count, sizeof(uint32_t), by_rank_and_thread,
                      (void *)db->profiles);
}

// The cost up to which a thread is a helper: none, if such threads do real work between them.
static double helper_limit(const double *costs, uint32_t count)
{
    double most = largest(costs, count), all = 0, small = 0;
    for (uint32_t i = 0; i < count; i++) {
        all += costs[i];
        small += costs[i] <= HELPER_SHARE * most ? costs[i] : 0;
    }
    return small <= ALL_HELPERS_SHARE * all ? HELPER_SHARE * most : 0;
}

// Such as make or a compiler's driver, which only wait for other processes.
static bool is_sleeper(const struct thread_facts *facts)
{
    return facts && (double)facts->cpu_ns < HELPER_SHARE * (double)facts->wall_ns;
}

static bool is_of_launcher(const struct db_profile *profile)
{
    return profile->rank == NO_RANK && profile->process &&
           launchers_is_helper(profile->process->program);
}

static bool sleepers_are_helpers(const struct costs *costs, const double *busy)
{
    double all = 0, asleep = 0;
    for (uint32_t p = 0; p < costs->db->profile_count; p++) {
        all += busy[p];
        asleep += is_sleeper(costs->db->profiles[p].facts) ? busy[p] : 0;
    }
    return asleep <= ALL_HELPERS_SHARE * all;
}

static bool is_on_streams(const struct costs *costs, const double *busy)
{
    for (uint32_t p = 0; p < costs->db->profile_count; p++)
        if (costs->db->profiles[p].kind == PROFILE_STREAM && busy[p] > 0)
            return true;
    return false;
}

static void find_active(const struct costs *costs, struct thread_table *table, const double *busy)
{
    const struct db_profile *profiles = costs->db->profiles;
    uint32_t count = costs->query->selected_count, all = costs->db->profile_count;
    // A thread that does no I/O, say, is not idle for that.
    g_autofree double *cpu = g_new0(double, all);
    bool is_threads_time =
        costs->columns[0].metric->unit == UNIT_SECONDS && !is_on_streams(costs, busy);
    for (uint32_t p = 0; p < all && !is_threads_time; p++)
        cpu[p] =
            costs->query->selected[p] && profiles[p].facts ? (double)profiles[p].facts->cpu_ns : 0;
    double busy_limit = helper_limit(busy, all), cpu_limit = helper_limit(cpu, all);
    bool drops_sleepers = is_threads_time && sleepers_are_helpers(costs, busy);
    for (uint32_t first = 0, end; first < count; first = end) {
        int32_t rank = profiles[table->order[first]].rank;
        uint32_t busiest = table->order[first];
        for (end = first; end < count && profiles[table->order[end]].rank == rank; end++) {
            uint32_t p = table->order[end];
            table->threads[p].is_active = (busy[p] > busy_limit || cpu[p] > cpu_limit) &&
                                          !is_of_launcher(&profiles[p]) &&
                                          !(drops_sleepers && is_sleeper(profiles[p].facts));
            if (profiles[p].kind == PROFILE_STREAM)
                table->threads[p].is_active = busy[p] > 0;
            else if (busy[p] > busy[busiest])
                busiest = p;
        }
        // A rank with nothing to do is the worst imbalance, and no helper.
        table->threads[busiest].is_active |= rank != NO_RANK || first == 0;
        table->rank_count += rank != NO_RANK;
    }
}

static void number_peers(const struct costs *costs, struct thread_table *table, bool on_streams)
{
    table->peers_are_ranks = table->rank_count > 1;
    int32_t last_rank = NO_RANK;
    for (uint32_t i = 0; i < costs->query->selected_count; i++) {
        struct thread_cost *thread = &table->threads[table->order[i]];
        int32_t rank = costs->db->profiles[table->order[i]].rank;
        bool is_stream = costs->db->profiles[table->order[i]].kind == PROFILE_STREAM;
        table->active_count += thread->is_active && !is_stream;
        if (!thread->is_active ||
            (table->peers_are_ranks ? rank == NO_RANK : is_stream != on_streams))
            continue;
        table->peer_count += !table->peers_are_ranks || rank != last_rank;
        thread->peer = table->peer_count - 1;
        table->peer_profiles[thread->peer] = table->order[i];
        last_rank = rank;
    }
}

static void sum_times(const struct costs *costs, struct thread_table *table)
{
    for (uint32_t p = 0; p < costs->db->profile_count; p++) {
        if (!table->threads[p].is_active)
            continue;
        table->total += table->threads[p].total;
        for (enum activity a = 0; a < ACTIVITY_COUNT; a++)
            table->by_activity[a] += table->threads[p].by_activity[a];
        const struct thread_facts *facts = costs->db->profiles[p].facts;
        if (facts && !costs->query->windowed) {
            table->wall_seconds += (double)facts->wall_ns / 1e9;
            table->cpu_seconds += (double)MIN(facts->cpu_ns, facts->wall_ns) / 1e9;
            table->preempted_seconds += (double)MAX(facts->preempted_ns, 0) / 1e9;
        }
    }
}

const struct thread_table *thread_table_of(const struct costs *costs, struct error *err)
{
    if (costs->breakdown->threads)
        return costs->breakdown->threads;
    struct thread_table *table = g_new0(struct thread_table, 1);
    table->threads = g_new0(struct thread_cost, costs->db->profile_count);
    table->order = g_new(uint32_t, costs->db->profile_count);
    table->peer_profiles = g_new(uint32_t, costs->db->profile_count);
    table->activities = activity_classify(costs->db);
    g_autofree double *busy = g_new0(double, costs->db->profile_count);
    if (!sum_activities(costs, table, err) || !sum_busy(costs, table->activities, busy, err)) {
        thread_table_free(table);
        return NULL;
    }
    order_profiles(costs, table);
    find_active(costs, table, busy);
    number_peers(costs, table, is_on_streams(costs, busy));
    sum_times(costs, table);
    return costs->breakdown->threads = table;
}

void thread_table_free(struct thread_table *table)
{
    if (!table)
        return;
    g_free(table->threads);
    g_free(table->order);
    g_free(table->peer_profiles);
    g_free(table->activities);
    g_free(table);
}
