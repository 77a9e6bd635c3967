#include "libcommon/analysis/views/blame_walk.h"

#include "libcommon/analysis/views/waits.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/trace.h"

// Sets of wait kinds. A member that waits for anything else keeps the others waiting.
static const struct {
    unsigned for_team, apart;
} team_waits[BLAME_TEAM_KIND_COUNT] = {
    [BLAME_RANKS] = {1U << WAIT_MPI, 0},
    [BLAME_OPENMP] = {1U << WAIT_OPENMP, 1U << WAIT_MPI | 1U << WAIT_LOCK | 1U << WAIT_THREADS},
    [BLAME_THREADS] = {1U << WAIT_THREADS, 1U << WAIT_MPI | 1U << WAIT_LOCK | 1U << WAIT_OPENMP},
    [BLAME_PROCESSES] = {1U << WAIT_THREADS | 1U << WAIT_POLL | 1U << WAIT_INPUT,
                         1U << WAIT_MPI | 1U << WAIT_LOCK | 1U << WAIT_OPENMP},
    [BLAME_DEVICE] = {0},
};

static enum part_played part_of_wait(enum blame_team_kind team, enum wait_kind wait)
{
    if (wait == WAIT_IDLE || team_waits[team].apart & 1U << wait)
        return PLAYS_NO_PART;
    return team_waits[team].for_team & 1U << wait ? PLAYS_WAITER : PLAYS_WORKER;
}

static double sleep_share_of(const struct thread_facts *facts)
{
    double absent_ns = (double)facts->wall_ns - (double)facts->cpu_ns;
    return absent_ns > 0 ? CLAMP(1 - (double)facts->preempted_ns / absent_ns, 0, 1) : 0;
}

struct walk walk_start(const struct team_finder *finder, const struct blame_team *team,
                       const struct db_trace *trace, struct instants instants, bool infers_waits,
                       bool ended_wait)
{
    const struct db_profile *profile = &finder->db->profiles[trace->profile];
    struct walk walk = {finder, team, trace, instants, .infers_waits = infers_waits};
    if (profile->process) {
        walk.tick_ns = profile->process->grid_tick_ns;
        walk.sleep_share = sleep_share_of(profile->facts);
        walk.is_visitor = team->routine && profile->facts->number == 0;
        // A worker of OpenMP outlives its regions.
        if (team->kind == BLAME_OPENMP)
            ended_wait = !profile->facts->has_ended;
        walk.waits_once_ended = ended_wait && infers_waits && team->kind != BLAME_RANKS;
    }
    uint64_t start_ns = trace_time(trace, 0);
    walk.first = instants_before(&instants, start_ns - MIN(start_ns, instants.step_ns - 1));
    walk.end = walk.waits_once_ended
                   ? instants.count
                   : instants_before(&instants, trace_time(trace, trace->length - 1));
    return walk;
}

// The next sample mostly is the next record.
static void advance(struct walk *walk, uint64_t time_ns)
{
    enum { NEAR = 4 };
    const struct db_trace *trace = walk->trace;
    for (uint64_t width = NEAR;
         walk->records < trace->length && trace_time(trace, walk->records) <= time_ns; width *= 2) {
        if (++walk->records == trace->length || trace_time(trace, walk->records) > time_ns)
            break;
        struct db_trace ahead = {.records = trace->records + walk->records * TRACE_RECORD_BYTES,
                                 .length = MIN(width, trace->length - walk->records)};
        walk->records += trace_count_until(&ahead, time_ns);
    }
}

// A thread that waits for the device does not starve it, nor does a side thread that sleeps until
// it is needed.
static bool spares_device(const struct walk *walk, uint32_t context)
{
    const struct database *db = walk->finder->db;
    return g_str_equal(db->contexts[context].function->name, LABEL_GPU_SYNC) ||
           (walk->finder->waits[context] == WAIT_THREADS &&
            db->profiles[walk->trace->profile].facts->number != 0);
}

static enum part_played part_at(const struct walk *walk, uint32_t context)
{
    if (walk->team->kind == BLAME_DEVICE && spares_device(walk, context))
        return PLAYS_NO_PART;
    enum part_played part = part_of_wait(walk->team->kind, walk->finder->waits[context]);
    return part == PLAYS_WORKER && walk->is_visitor &&
                   !context_is_within(walk->finder->db, context, walk->team->routine)
               ? PLAYS_NO_PART
               : part;
}

// A CPU timer gives no sample of a thread that sleeps, or whose CPU another has taken. Its samples
// on either side tell whether it was waiting.
static struct sighting sight_absent(const struct walk *walk, uint32_t context)
{
    const struct database *db = walk->finder->db;
    const struct db_trace *trace = walk->trace;
    uint64_t next = walk->records;
    uint32_t before = context ?: next > 1 ? trace_context(db, trace, next - 2) : ROOT_CONTEXT;
    uint32_t after = next < trace->length ? trace_context(db, trace, next) : ROOT_CONTEXT;
    if (!after && next + 1 < trace->length)
        after = trace_context(db, trace, next + 1);
    bool of_ranks = walk->team->kind == BLAME_RANKS;
    if (part_at(walk, before) == PLAYS_WAITER &&
        (!of_ranks || part_at(walk, after) == PLAYS_WAITER))
        return (struct sighting){PLAYS_WAITER, before, 1};
    bool may_wait =
        walk->infers_waits && !of_ranks && (!before || part_at(walk, before) == PLAYS_WORKER);
    return (struct sighting){may_wait ? PLAYS_WAITER : PLAYS_NO_PART, ROOT_CONTEXT,
                             walk->sleep_share};
}

// A record of the wall clock holds until the next, and may come late. One of a CPU timer counts
// only at its own tick.
struct sighting walk_to(struct walk *walk, uint64_t date_ns)
{
    const struct db_trace *trace = walk->trace;
    advance(walk, date_ns + (walk->tick_ns ?: walk->instants.step_ns) - JITTER_NS);
    if (walk->records == 0)
        return (struct sighting){0};
    if (walk->records == trace->length &&
        trace_time(trace, trace->length - 1) <= date_ns + JITTER_NS)
        return (struct sighting){walk->waits_once_ended ? PLAYS_WAITER : PLAYS_NO_PART,
                                 .weight = 1};
    uint32_t context = trace_context(walk->finder->db, trace, walk->records - 1);
    if (walk->tick_ns && (!context || trace_time(trace, walk->records - 1) + JITTER_NS < date_ns))
        return sight_absent(walk, context);
    return (struct sighting){part_at(walk, context), context, 1};
}
