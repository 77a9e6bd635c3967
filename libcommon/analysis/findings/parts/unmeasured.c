// Compares the CPU time that the kernel charged to the run with what was sampled.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/formats/database/run.h"
#include "libcommon/formats/database/values.h"
#include "libcommon/primitives/clock.h"

// Less is lost to starting and ending in any run.
static const double NOTABLE_SECONDS = 0.1, NOTABLE_SHARE = 0.05;

#define UNMEASURED_PROGRAMS                                                                        \
    "Look for a static, musl, Go or setuid program, or one that could not write its file"

enum cause { IN_CHILDREN, IN_HIDDEN_THREADS, IN_LEFT_OUT_THREADS, IN_SILENT_THREADS, CAUSE_COUNT };

static const struct {
    const char *place, *remedy;
} causes[CAUSE_COUNT] = {
    [IN_CHILDREN] = {"child processes",
                     UNMEASURED_PROGRAMS "; -f and very short processes also leave time out."},
    [IN_HIDDEN_THREADS] = {"threads that hpcrun did not see start",
                           "Look for threads made by a raw clone, POSIX AIO or io_uring."},
    [IN_LEFT_OUT_THREADS] = {"threads that there was no address space to measure",
                             "Raise ulimit -v, or use fewer threads."},
    [IN_SILENT_THREADS] = {"threads that took no samples",
                           "Look for a thread that blocks signals in assembly or by a context's "
                           "mask, or for a period longer than the run."},
};

struct sampled {
    const struct run *run;
    double seconds;
    GHashTable *launches; // that have the metric; others in the directory had other events
};

static const char *launch_of(const struct run *run, size_t profile)
{
    return run->processes[run->profiles[profile].process].run;
}

static void add_value(uint32_t profile, double value, void *closure)
{
    struct sampled *sampled = closure;
    sampled->seconds += value;
    g_hash_table_add(sampled->launches, (char *)launch_of(sampled->run, profile));
}

// Only samples that weigh CPU time can be compared with it, and only if none were declined.
static bool add_silent_threads(const struct summary *summary, double *seconds, struct error *err)
{
    const struct run *run = summary->db->run;
    const struct db_metric *metric = summary->query->metrics[0];
    if (metric->role != METRIC_CPU_TIME)
        return true;
    for (size_t i = 0; i < run->process_count; i++)
        if (run->processes[i].was_paused || *run->processes[i].stopped_by)
            return true;
    g_autoptr(GHashTable) launches = g_hash_table_new(g_str_hash, g_str_equal);
    struct sampled sampled = {.run = run, .launches = launches};
    if (!values_visit_context(summary->db, metric, ROOT_CONTEXT, add_value, &sampled, err))
        return false;
    double charged = 0;
    for (size_t i = 0; i < run->profile_count; i++)
        if (run->launch_count == 1 || g_hash_table_contains(launches, launch_of(run, i)))
            charged += (double)run->profiles[i].facts.cpu_ns / NS_PER_SECOND;
    *seconds = MAX(charged - sampled.seconds, 0);
    return true;
}

// No measured parent is charged with the program that a first process ends as.
static void check_execs(struct summary *summary)
{
    const struct run *run = summary->db->run;
    g_autoptr(GHashTable) last = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (struct process_facts *process = run->processes;
         process < run->processes + run->process_count; process++) {
        if (process->is_child)
            continue;
        char *key = g_strdup_printf("%d %s %s", process->pid, process->host, process->run);
        struct process_facts *other = g_hash_table_lookup(last, key);
        g_hash_table_insert(last, key,
                            other && other->start_ns > process->start_ns ? other : process);
    }
    g_autoptr(GList) programs = g_hash_table_get_values(last);
    for (const GList *item = programs; item; item = item->next) {
        const struct process_facts *process = item->data;
        if (process->end == END_EXEC) {
            summary_warn(summary, "not measured",
                         UNMEASURED_PROGRAMS "; -f also leaves programs out.",
                         "%s ended by starting a program that was not measured.", process->program);
            return;
        }
    }
}

static bool write_unmeasured(struct summary *summary, struct error *err)
{
    const struct run *run = summary->db->run;
    if (!run)
        return true;
    check_execs(summary);
    double charged = 0, seconds[CAUSE_COUNT] = {0};
    for (size_t i = 0; i < run->process_count; i++) {
        const struct process_facts *process = &run->processes[i];
        double own = (double)process->cpu_ns / NS_PER_SECOND;
        double children = (double)process->children_cpu_ns / NS_PER_SECOND;
        charged += process->is_child ? 0 : own + children;
        seconds[IN_CHILDREN] += process_unmeasured_children_seconds(process);
        seconds[process->unmeasured_threads ? IN_LEFT_OUT_THREADS : IN_HIDDEN_THREADS] +=
            (double)process->unmeasured_cpu_ns / NS_PER_SECOND;
    }
    if (!(charged > 0))
        return true;
    charged -= MIN(seconds[IN_CHILDREN], 0); // measured children that nobody waited for
    for (size_t i = 0; i < run->profile_count; i++) {
        const struct process_facts *process = &run->processes[run->profiles[i].process];
        if (process->is_child && process->end == END_UNRECORDED)
            seconds[IN_CHILDREN] -= (double)CPU_TIME_AGE_MAX_NS / NS_PER_SECOND;
    }
    seconds[IN_CHILDREN] = MAX(seconds[IN_CHILDREN], 0);
    if (!add_silent_threads(summary, &seconds[IN_SILENT_THREADS], err))
        return false;
    double missing = 0;
    enum cause most = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        missing += seconds[cause];
        most = seconds[cause] > seconds[most] ? cause : most;
    }
    if (missing < NOTABLE_SECONDS || missing < NOTABLE_SHARE * charged)
        return true;
    summary_warn(summary, "not measured", causes[most].remedy,
                 "%s were not measured, of %s of CPU time, %sin %s.", seconds_text(missing).text,
                 seconds_text(charged).text, seconds[most] < 0.9 * missing ? "mostly " : "",
                 causes[most].place);
    json_object_set_new(json_object_get(summary->json, "run"), "unmeasured_seconds",
                        json_real(missing));
    return true;
}

const struct part unmeasured_part = {.write = write_unmeasured};
