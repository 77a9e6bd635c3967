#include "libcommon/analysis/findings/common/lateness.h"

#include "libcommon/analysis/views/blame.h"

enum { DISTURBERS = 4 };
// By this much, a function's share of the blame exceeds its share of the work only for a reason.
static const double TELLING_EXCESS = 0.2;
static const double MOST_OF_IT = 2.0 / 3;

struct sums {
    const struct summary *summary;
    const struct team *team;
    const struct member **member_of; // by profile
    double *caused, *waited;         // by member
    double *by_context;
};

static void take_charge(const struct blame_charge *charge, void *closure)
{
    struct sums *sums = closure;
    const struct member *member = sums->member_of[charge->profile];
    if (!member)
        return;
    size_t number = member - (const struct member *)sums->team->members->data;
    sums->waited[number] += charge->waited;
    if (!sums->team->shared[charge->context])
        return;
    sums->caused[number] += charge->caused;
    sums->by_context[charge->context] += charge->caused;
}

static const struct member **map_members(const struct summary *summary, const struct team *team)
{
    const struct member **member_of = g_new0(const struct member *, summary->db->profile_count);
    const struct member *members = (const struct member *)team->members->data;
    for (unsigned i = 0; i < team->members->len; i++)
        member_of[members[i].profile] = &members[i];
    for (uint32_t p = 0; team->kind == TEAM_RANKS && p < summary->db->profile_count; p++)
        if (summary->threads->threads[p].peer != NO_PEER)
            member_of[p] = &members[summary->threads->threads[p].peer];
    return member_of;
}

// Sums `by_context` up the tree, and returns each function's share of it over all its call paths.
static double *share_by_function(const struct database *db, double *by_context)
{
    for (uint32_t c = db->context_count; c-- > 1;)
        by_context[db->contexts[c].parent] += by_context[c];
    double *shares = g_new0(double, db->function_count);
    g_autofree uint32_t *counted_until = g_new0(uint32_t, db->function_count); // for recursion
    for (uint32_t c = 1; c < db->context_count; c++) {
        uint32_t function = db->contexts[c].function->index;
        if (c >= counted_until[function]) {
            shares[function] += by_context[c] / by_context[ROOT_CONTEXT];
            counted_until[function] = db->contexts[c].end;
        }
    }
    return shares;
}

// On the costliest path, the innermost of the user's functions that holds most of the blame. Every
// program's outermost one would, so that is passed if there is another.
static uint32_t find_frame(const struct summary *summary, const double *by_context,
                           const double *shares)
{
    const struct db_context *contexts = summary->db->contexts;
    uint32_t frame = ROOT_CONTEXT;
    for (uint32_t c = ROOT_CONTEXT, depth = 0; c + 1 < contexts[c].end;) {
        uint32_t largest = c + 1;
        for (uint32_t child = c + 1; child < contexts[c].end; child = contexts[child].end)
            largest = by_context[child] > by_context[largest] ? child : largest;
        if (by_context[largest] <= 0)
            break;
        c = largest;
        if (context_is_frame(&contexts[c]) && !summary->costs->hidden[c] &&
            (depth++ < 2 || shares[contexts[c].function->index] >= MOST_OF_IT))
            frame = c;
    }
    return frame;
}

uint32_t lateness_find_cause(const struct summary *summary, double *by_context, double *share)
{
    g_autofree double *shares = share_by_function(summary->db, by_context);
    uint32_t frame = find_frame(summary, by_context, shares);
    *share = shares[summary->db->contexts[frame].function->index];
    return frame;
}

static double share_of_work(const struct summary *summary, const struct team *team,
                            uint32_t function)
{
    struct query unhidden = *summary->query;
    unhidden.hidden = NULL;
    AUTO(variant_clear) struct variant variant = {0};
    struct error unused; // The summary has read the same values.
    if (!variant_compute(&variant, &unhidden, unhidden.metrics[0], NULL, SHOW_LIBRARIES, &unused))
        return 1;
    g_autofree double *work = g_new(double, summary->db->context_count);
    for (uint32_t c = 0; c < summary->db->context_count; c++)
        work[c] = team->shared[c] ? variant.costs->columns[0].own[c] : 0;
    g_autofree double *shares = share_by_function(summary->db, work);
    return shares[function];
}

// While one member has no CPU, all others wait. In a large team those times overlap.
static double disturbance_of(const struct summary *summary, const struct team *team)
{
    double all = 0, most = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        double seconds =
            team_member_preempted_seconds(summary, &g_array_index(team->members, struct member, i));
        all += seconds;
        most = MAX(most, seconds);
    }
    return MIN(all, DISTURBERS * most) * (team->members->len - 1) / team->members->len;
}

struct lateness lateness_of(const struct summary *summary, const struct team *team,
                            double least_seconds)
{
    const struct database *db = summary->db;
    unsigned count = team->members->len;
    struct lateness lateness = {.disturbance = disturbance_of(summary, team)};
    const struct db_metric *metric =
        metric_with_role(db, team->kind == TEAM_RANKS ? METRIC_LATE_WAIT : METRIC_WAITING_CAUSED);
    if (!metric || metric_total(db, metric) / count - lateness.disturbance <= least_seconds)
        return (struct lateness){0};
    g_autofree const struct member **member_of = map_members(summary, team);
    g_autofree double *caused = g_new0(double, count), *waited = g_new0(double, count);
    g_autofree double *by_context = g_new0(double, db->context_count);
    struct blame_request request = {
        summary->query->from_ns, summary->query->to_ns, BLAME_ENOUGH_SAMPLES,
        team->kind == TEAM_RANKS ? 1U << BLAME_RANKS : ~(1U << BLAME_RANKS),
        .only_seen_waits = true};
    struct blame_totals totals =
        blame_compute(db, request, take_charge,
                      &(struct sums){summary, team, member_of, caused, waited, by_context});

    double all = 0, mutual = 0;
    unsigned latest = 0;
    for (unsigned i = 0; i < count; i++) {
        all += caused[i];
        mutual += MIN(caused[i], waited[i]);
        latest = caused[i] > caused[latest] ? i : latest;
    }
    lateness.seconds = all / count;
    lateness.frame = lateness_find_cause(summary, by_context, &lateness.in_function);
    uint32_t cause = db->contexts[lateness.frame].function->index;
    lateness.is_telling =
        !blame_is_by_chance(totals) ||
        lateness.in_function - share_of_work(summary, team, cause) >= TELLING_EXCESS;
    lateness.take_turns = mutual >= all / 2;
    lateness.latest = &g_array_index(team->members, struct member, latest);
    return lateness;
}
