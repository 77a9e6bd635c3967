// What ran, and where the wall time went.
#include "libcommon/views/summary/draft.h"

#include "libcommon/database/labels.h"
#include "libcommon/database/run.h"

static const double NEGLIGIBLE_SHARE = 0.005, MOSTLY_BLOCKED_SHARE = 0.3;

// Sums over the active threads, in seconds.
struct wall_time {
    double by_activity[ACTIVITY_COUNT];
    double wall, cpu;
};

static json_t *known_count(double count)
{
    return json_form_number(count > 0 ? count : NAN);
}

static void write_run(struct draft *draft)
{
    const struct run *run = draft->db->run;
    const char *command = run && run->launch_count ? run->launches[0].command : "";
    json_t *facts = json_object_get(draft->json, "run");
    json_object_set_new(facts, "command", json_form_text(*command ? command : NULL));
    json_object_set_new(facts, "runs", known_count(draft->extent.runs));
    json_object_set_new(facts, "hosts", known_count(draft->extent.hosts));
    json_object_set_new(facts, "processes", known_count(draft->extent.processes));
    json_object_set_new(facts, "ranks", json_integer(draft->threads->rank_count));
    json_object_set_new(facts, "threads", json_integer(draft->query->selected_count));
    json_object_set_new(facts, "active_threads", json_integer(draft->threads->active_count));
    json_object_set_new(facts, "samples", json_form_number(draft->extent.samples));
    json_object_set_new(facts, "wall_seconds", json_form_number(draft->extent.wall_seconds));
}

static void write_other_metrics(struct draft *draft)
{
    const struct database *db = draft->db;
    if (draft->query->windowed || draft->query->selected_count < db->profile_count)
        return;
    for (const struct db_metric *metric = db->metrics; metric < db->metrics + db->metric_count;
         metric++) {
        if (metric == draft->query->metrics[0] ||
            g_str_has_suffix(metric->name, BY_VARIABLE_SUFFIX))
            continue;
        draft_append(draft, "metrics",
                     json_pack("{s:s, s:s, s:o, s:b}", "name", metric->name, "unit",
                               quantity_unit_name(metric->unit), "value",
                               json_form_number(metric_total(db, metric)), "multiplexed",
                               metric->facts.multiplexed != 0));
    }
}

static struct wall_time sum_wall_time(const struct draft *draft)
{
    struct wall_time sums = {0};
    for (uint32_t i = 0; i < draft->db->profile_count; i++) {
        const struct thread_cost *thread = &draft->threads->threads[i];
        const struct thread_facts *facts = draft->db->profiles[i].facts;
        if (!thread->is_active)
            continue;
        for (unsigned a = 0; a < ACTIVITY_COUNT; a++)
            sums.by_activity[a] += thread->by_activity[a] * draft->seconds_per_unit;
        if (facts && !draft->query->windowed) {
            sums.wall += (double)facts->wall_ns / 1e9;
            sums.cpu += (double)MIN(facts->cpu_ns, facts->wall_ns) / 1e9;
        }
    }
    return sums;
}

static void add_share(struct draft *draft, const char *activity, double seconds, double whole,
                      bool overlaps)
{
    draft_append(draft, "time",
                 json_pack("{s:s, s:f, s:f, s:b}", "activity", activity, "seconds",
                           seconds / draft->threads->active_count, "percent",
                           round(1e5 * seconds / whole) / 1e3, "overlaps", overlaps));
}

static void doubt_blocked_time(struct draft *draft, const struct wall_time *sums, double percent)
{
    bool uses_openmp =
        sums->by_activity[ACTIVITY_OMP_BARRIER] + sums->by_activity[ACTIVITY_OMP_IDLE] > 0;
    draft_doubt(draft, "blocked", "Measure with hpcrun -e REALTIME to see where.",
                "Threads spent %.0f%% of their time off the CPU (%s, I/O or a shared core).",
                percent, uses_openmp ? "asleep in OpenMP" : "sleep, locks");
}

static void write_wall_time(struct draft *draft)
{
    struct wall_time sums = sum_wall_time(draft);
    double blocked = sums.wall - sums.cpu, sampled = 0, *work = &sums.by_activity[ACTIVITY_WORK];
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++)
        sampled += sums.by_activity[a];
    double whole = draft->counts_blocked_time ? sampled : sampled + blocked;
    if (sampled <= 0)
        return;

    // Wall-clock samples do not say which of them found the thread blocked, unless all are work.
    bool overlaps = draft->counts_blocked_time && *work < (1 - NEGLIGIBLE_SHARE) * sampled;
    if (draft->counts_blocked_time)
        blocked = MIN(blocked, overlaps ? sampled : *work);
    if (draft->counts_blocked_time && !overlaps)
        *work -= blocked;
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        if (sums.by_activity[a] > 0 || a == ACTIVITY_WORK)
            add_share(draft, activity_name(a), sums.by_activity[a], whole, false);
    }
    if (sums.wall > 0)
        add_share(draft, "blocked", blocked, whole, overlaps);
    if (!draft->counts_blocked_time && blocked > MOSTLY_BLOCKED_SHARE * whole)
        doubt_blocked_time(draft, &sums, 100 * blocked / whole);
}

void overview_write(struct draft *draft)
{
    write_run(draft);
    write_other_metrics(draft);
    if (!draft->query->focused)
        write_wall_time(draft);
}
