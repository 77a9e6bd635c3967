// How the run ended, with a warning unless that was normal.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/formats/database/run.h"

#include <signal.h>

static const double NOTABLE_SHARE = 0.25; // of the costliest process
// A parent need not wait for the worker that it has told to end.
static const int64_t PARENT_SLACK_NS = 1000000000;

static char *describe_end(const struct process_facts *process)
{
    switch (process->end) {
    case END_RUNNING:
        return g_strdup("was still running");
    case END_SIGNAL:
        return g_strdup_printf("was killed by signal %d (%s)", process->end_status,
                               g_strsignal(process->end_status));
    case END_EXIT:
        return g_strdup_printf("failed with exit status %d", process->end_status);
    default:
        return g_strdup(
            "was killed, or ended without a word (SIGKILL, out of memory, a time limit, "
            "a raw exit)");
    }
}

static char *name_process(const struct run *run, const struct process_facts *process)
{
    if (process->rank != NO_RANK)
        return g_strdup_printf("Rank %d", process->rank);
    return run->process_count == 1
               ? g_strdup("The program")
               : g_strdup_printf("Process %d (%s)", process->pid, process->program);
}

// A crash says more than the signals that then end the other ranks.
enum severity { NORMAL, RUNNING, TERMINATED, GONE, FAILED, CRASHED };

static enum severity severity_of(const struct process_facts *process)
{
    int status = process->end_status;
    if (process->end == END_SIGNAL)
        return status == SIGTERM || status == SIGPIPE || status == SIGHUP ? TERMINATED : CRASHED;
    if (process->end == END_EXIT)
        return status ? FAILED : NORMAL;
    return process->end == END_RUNNING ? RUNNING : process->end == END_UNRECORDED ? GONE : NORMAL;
}

// Whether a process was terminated by a parent that is content with that, as Python's Pool does on
// a normal exit. Its parent is one of those that started before it and outlived it; `timeout`, and
// a script that is cancelled, fail themselves.
static bool was_dismissed(const struct run *run, const struct process_facts *worker)
{
    const struct process_facts *other = worker, *end = run->processes + run->process_count;
    while (other > run->processes && other[-1].rank == worker->rank)
        other--;
    bool has_parent = false;
    for (; other < end && other->rank == worker->rank; other++) {
        enum severity severity = severity_of(other);
        bool outlives = severity == RUNNING || other->end_ns + PARENT_SLACK_NS >= worker->end_ns;
        bool had_exited = other->end == END_EXIT && other->end_ns < worker->start_ns;
        if (severity == TERMINATED || other->end == END_EXEC || had_exited ||
            other->start_ns >= worker->start_ns || !outlives ||
            !g_str_equal(other->run, worker->run) || !g_str_equal(other->host, worker->host))
            continue;
        if (severity > TERMINATED)
            return false;
        has_parent = true;
    }
    return has_parent;
}

// An `enum severity` for each process. That a script's grep found nothing is no failure of the
// run, so in a process that was not launched an exit status counts only after notable work, and an
// end other than a crash only if it was active.
static uint8_t *judge_processes(const struct summary *summary)
{
    const struct run *run = summary->db->run;
    g_autofree double *costs = g_new0(double, run->process_count);
    g_autofree bool *is_active = g_new0(bool, run->process_count);
    double most = 0;
    for (size_t i = 0; i < run->profile_count; i++) {
        uint32_t process = run->profiles[i].process;
        is_active[process] |= summary->threads->threads[i].is_active;
        costs[process] += summary->threads->threads[i].total;
        most = MAX(most, costs[process]);
    }
    g_autoptr(GHashTable) starts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < run->launch_count; i++)
        g_hash_table_add(starts, &run->launches[i].start_ns);

    uint8_t *severities = g_new0(uint8_t, run->process_count);
    for (size_t i = 0; i < run->process_count; i++) {
        const struct process_facts *process = &run->processes[i];
        enum severity severity = severity_of(process);
        bool is_minor =
            severity == FAILED && process->rank == NO_RANK && costs[i] < NOTABLE_SHARE * most;
        if (severity == CRASHED || g_hash_table_contains(starts, &process->start_ns) ||
            (is_active[i] && !is_minor && !(severity == TERMINATED && was_dismissed(run, process))))
            severities[i] = severity;
    }
    return severities;
}

static void check_ends(struct summary *summary)
{
    const struct run *run = summary->db->run;
    g_autofree uint8_t *severities = judge_processes(summary);
    size_t worst = 0, running = 0, abnormal = 0;
    for (size_t i = 0; i < run->process_count; i++) {
        worst = severities[i] > severities[worst] ? i : worst;
        running += severities[i] == RUNNING;
        abnormal += severities[i] > RUNNING;
    }
    const char *ended = abnormal ? "abnormally" : running ? "not yet" : "normally";
    if (abnormal || running || run->processes[0].end != END_UNKNOWN)
        json_object_set_new(json_object_get(summary->json, "run"), "ended", json_string(ended));
    if (!abnormal && !running)
        return;

    g_autofree char *name = name_process(run, &run->processes[worst]),
                    *end = describe_end(&run->processes[worst]);
    g_autoptr(GString) others = g_string_new(NULL);
    if (abnormal > 1)
        g_string_printf(others, ", and %zu more of %zu processes did not end normally",
                        abnormal - 1, run->process_count);
    if (abnormal && running)
        g_string_append_printf(others, "; %zu %s still running", running,
                               running > 1 ? "were" : "was");
    else if (running > 1)
        g_string_printf(others, ", and so %s %zu more of %zu processes",
                        running > 2 ? "were" : "was", running - 1, run->process_count);
    summary_warn(summary, "ending",
                 running ? "Report again later for the rest."
                         : "The profile holds what was measured until then.",
                 "%s %s%s.", name, end, others->str);
}

static void check_stops(struct summary *summary)
{
    const struct run *run = summary->db->run;
    for (size_t i = 0; i < run->process_count; i++) {
        if (!*run->processes[i].stopped_by)
            continue;
        g_autofree char *name = name_process(run, &run->processes[i]);
        summary_warn(summary, "stopped", "Remove the cause and measure again.",
                     "%s was measured only in part: %s.", name, run->processes[i].stopped_by);
        return;
    }
}

static bool write_ending(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    if (summary->db->run) {
        check_ends(summary);
        check_stops(summary);
    }
    return true;
}

const struct part ending_part = {.write = write_ending};
