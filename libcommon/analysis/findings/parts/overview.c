// What ran, and where the wall time went.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/run.h"

static const double MOSTLY_BLOCKED_SHARE = 0.3, MOSTLY_PREEMPTED_SHARE = 0.85;

static json_t *known_count(double count)
{
    return json_form_number(count > 0 ? count : NAN);
}

// That of the first process, after its last exec: make and not its compiler, but the program and
// not numactl.
static const char *find_command(const struct run *run)
{
    if (!run || run->launch_count == 0)
        return "";
    const struct process_facts *first = NULL, *end = run->processes + run->process_count;
    for (const struct process_facts *process = run->processes; process < end && !first; process++)
        first = process->start_ns == run->launches[0].start_ns ? process : NULL;
    for (const struct process_facts *process = run->processes; process < end && first; process++) {
        if (process->pid == first->pid && process->start_ns > first->start_ns &&
            g_str_equal(process->host, first->host) && g_str_equal(process->run, first->run))
            first = process;
    }
    return first && first->rank == NO_RANK ? first->command : run->launches[0].command;
}

static void write_run(struct summary *summary)
{
    const char *command = find_command(summary->db->run);
    json_t *facts = json_object_get(summary->json, "run");
    json_object_set_new(facts, "command", json_form_text(*command ? command : NULL));
    json_object_set_new(facts, "runs", known_count(summary->extent.runs));
    json_object_set_new(facts, "hosts", known_count(summary->extent.hosts));
    json_object_set_new(facts, "processes", known_count(summary->extent.processes));
    json_object_set_new(facts, "ranks", json_integer(summary->threads->rank_count));
    json_object_set_new(facts, "threads",
                        json_integer(summary->query->selected_count + summary->query->idle_count -
                                     summary->threads->stream_count));
    json_object_set_new(facts, "streams", json_integer(summary->threads->stream_count));
    json_object_set_new(facts, "active_threads", json_integer(summary->threads->active_count));
    double at_a_time = summary->threads->wall_seconds / summary->extent.wall_seconds;
    json_object_set_new(facts, "concurrent_threads", known_count(round(10 * at_a_time) / 10));
    json_object_set_new(facts, "samples", json_form_number(summary->extent.samples));
    json_object_set_new(facts, "wall_seconds", json_form_number(summary->extent.wall_seconds));
    json_object_set_new(facts, "ended", json_null());
}

static void write_other_metrics(struct summary *summary)
{
    const struct database *db = summary->db;
    if (summary->query->windowed ||
        summary->query->selected_count + summary->query->idle_count < db->profile_count)
        return;
    for (const struct db_metric *metric = db->metrics; metric < db->metrics + db->metric_count;
         metric++) {
        if (metric == summary->query->metrics[0] || metric->by_variable || metric_is_blame(metric))
            continue;
        summary_append(summary, "metrics",
                       json_pack("{s:s, s:s, s:o, s:b}", "name", metric->name, "unit",
                                 quantity_unit_name(metric->unit), "value",
                                 json_form_number(metric_total(db, metric)), "multiplexed",
                                 metric->facts.multiplexed != 0));
    }
}

static void add_share(struct summary *summary, const char *activity, double seconds, double whole,
                      bool overlaps)
{
    summary_append(summary, "time",
                   json_pack("{s:s, s:f, s:f, s:b}", "activity", activity, "seconds",
                             seconds / summary->threads->active_count, "percent",
                             round(1e5 * seconds / whole) / 1e3, "overlaps", overlaps));
}

static void note_blocked_time(struct summary *summary, const double *seconds, double percent)
{
    const struct thread_table *threads = summary->threads;
    if (threads->preempted_seconds >
        MOSTLY_PREEMPTED_SHARE * (threads->wall_seconds - threads->cpu_seconds)) {
        summary_note(summary, "blocked", "Give each thread a core of its own.",
                     "Threads spent %.0f%% of their time off the CPU, mostly waiting for a core.",
                     percent);
        return;
    }
    bool uses_openmp =
        seconds[ACTIVITY_OMP_BARRIER] + seconds[ACTIVITY_OMP_LOCK] + seconds[ACTIVITY_OMP_IDLE] > 0;
    summary_note(summary, "blocked", "Measure with hpcrun -e REALTIME to see where.",
                 "Threads spent %.0f%% of their time off the CPU (%s, I/O or a shared core).",
                 percent, uses_openmp ? "asleep in OpenMP" : "sleep, locks");
}

static void write_wall_time(struct summary *summary)
{
    double seconds[ACTIVITY_COUNT], sampled = 0;
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        seconds[a] = summary->threads->by_activity[a] * summary->seconds_per_unit;
        sampled += seconds[a];
    }
    double blocked = summary->threads->wall_seconds - summary->threads->cpu_seconds;
    double whole = summary->counts_blocked_time ? sampled : sampled + blocked;
    if (sampled <= 0)
        return;

    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        if (seconds[a] > 0 || a == ACTIVITY_WORK)
            add_share(summary, activity_name(a), seconds[a], whole, false);
    }
    // Wall-clock samples do not say which of them found the thread blocked.
    if (summary->threads->wall_seconds > 0)
        add_share(summary, "blocked", MIN(blocked, whole), whole, summary->counts_blocked_time);
    if (!summary->counts_blocked_time && blocked > MOSTLY_BLOCKED_SHARE * whole)
        note_blocked_time(summary, seconds, 100 * blocked / whole);
}

static bool write_overview(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    write_run(summary);
    write_other_metrics(summary);
    if (!summary->query->focused)
        write_wall_time(summary);
    return true;
}

const struct part overview_part = {.write = write_overview};
