// More ranks of a host, or threads of a process or of its children, want to run than there are CPUs
// that they may use. Those CPUs are a fact of the job, whatever else the machine runs.
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"

static const double BUSY_SHARE = 0.2; // of the CPU time of the busiest on the same CPUs
// Of the CPUs' time: what the threads were ready to use, or what a team that works in step did use.
static const double OVERSUBSCRIBED = 1.3, SATURATED = 0.8;
enum { MEMBERS_WIDTH = 30 };

// Busy threads that may run on the same CPUs.
struct crowd {
    const uint32_t *profiles;
    uint32_t count, busy_count;
    double least_busy_ns, span_ns, life_ns, cpu_ns, ready_ns;
    int64_t cpus, job_cpus;
};

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_cpus(const struct thread_facts *a, const struct thread_facts *b)
{
    return compare_numbers(a->first_cpu, b->first_cpu) ?: compare_numbers(a->last_cpu, b->last_cpu)
               ?: compare_numbers(a->cpu_count, b->cpu_count);
}

struct grouping {
    const struct db_profile *profiles;
    bool joins_siblings;
};

static int64_t group_of(const struct grouping *grouping, const struct db_profile *profile)
{
    const struct process_facts *process = profile->process;
    return profile->rank != NO_RANK                        ? 0
           : grouping->joins_siblings && process->is_child ? process->parent_pid
                                                           : (intptr_t)process;
}

static int by_cpus(const void *left, const void *right, void *closure)
{
    const struct grouping *grouping = closure;
    const struct db_profile *a = &grouping->profiles[*(const uint32_t *)left];
    const struct db_profile *b = &grouping->profiles[*(const uint32_t *)right];
    return strcmp(a->process->host, b->process->host)
               ?: compare_numbers(group_of(grouping, a), group_of(grouping, b))
               ?: compare_cpus(a->facts, b->facts);
}

static bool is_busy(const struct crowd *crowd, const struct db_profile *profile)
{
    return (double)profile->facts->cpu_ns >= crowd->least_busy_ns;
}

static struct crowd crowd_of(const struct database *db, const uint32_t *profiles, uint32_t count)
{
    struct crowd crowd = {profiles, count, .cpus = db->profiles[profiles[0]].facts->cpu_count};
    for (uint32_t i = 0; i < count; i++)
        crowd.least_busy_ns =
            MAX(crowd.least_busy_ns, BUSY_SHARE * (double)db->profiles[profiles[i]].facts->cpu_ns);
    double start_ns = INFINITY, end_ns = 0;
    crowd.job_cpus = crowd.cpus;
    for (uint32_t i = 0; i < count; i++) {
        const struct db_profile *profile = &db->profiles[profiles[i]];
        if (!is_busy(&crowd, profile))
            continue;
        crowd.busy_count++;
        crowd.life_ns += (double)profile->facts->wall_ns;
        crowd.cpu_ns += (double)profile->facts->cpu_ns;
        crowd.ready_ns += (double)profile->facts->cpu_ns + (double)profile->facts->preempted_ns;
        crowd.job_cpus = MAX(crowd.job_cpus, profile->process->parent_cpus);
        start_ns = MIN(start_ns, (double)profile->process->start_ns);
        end_ns = MAX(end_ns, (double)profile->process->end_ns);
    }
    crowd.span_ns = end_ns - start_ns;
    return crowd;
}

// Members that sleep at each barrier are seldom preempted, however few CPUs they have.
static bool is_too_large(const struct summary *summary, const struct crowd *crowd)
{
    const struct team *team = &summary->teams->threads;
    bool works_in_step = team->kind == TEAM_OPENMP && team->members->len > crowd->cpus;
    double capacity_ns = (double)crowd->cpus * crowd->span_ns;
    return crowd->busy_count > crowd->cpus && capacity_ns > 0 && crowd->life_ns > capacity_ns &&
           (crowd->ready_ns >= OVERSUBSCRIBED * capacity_ns ||
            (works_in_step && crowd->cpu_ns >= SATURATED * capacity_ns));
}

// The job's CPUs on a host that other busy threads are bound to are not free.
static double free_cpus(const struct database *db, const GArray *order, const struct crowd *crowd)
{
    const struct db_profile *first = &db->profiles[crowd->profiles[0]];
    double taken = 0;
    int64_t job_cpus = crowd->job_cpus;
    // The parent of a pool is mostly bound as the pool is, so the program's own parent tells.
    for (uint32_t p = 0; first->rank == NO_RANK && p < db->profile_count; p++)
        if (g_str_equal(db->profiles[p].process->host, first->process->host))
            job_cpus = MAX(job_cpus, db->profiles[p].process->parent_cpus);
    for (unsigned i = 0; i < order->len; i++) {
        const struct db_profile *other = &db->profiles[g_array_index(order, uint32_t, i)];
        if (compare_cpus(other->facts, first->facts) &&
            g_str_equal(other->process->host, first->process->host))
            taken += ((double)other->facts->cpu_ns + (double)other->facts->preempted_ns) /
                     crowd->span_ns;
    }
    return MAX((double)(job_cpus - crowd->cpus) - round(taken), 0);
}

static void report(const struct summary *summary, struct findings *findings, const GArray *order,
                   const struct crowd *crowd, unsigned alike, bool of_pool)
{
    const struct database *db = summary->db;
    g_autofree bool *profiles = g_new0(bool, db->profile_count);
    const struct db_profile *first = &db->profiles[crowd->profiles[0]];
    bool of_ranks = false;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const struct db_profile *profile = &db->profiles[crowd->profiles[i]];
        profiles[crowd->profiles[i]] = is_busy(crowd, profile);
        of_ranks |= is_busy(crowd, profile) && profile->rank != first->rank;
    }
    double cpus = (double)crowd->cpus, spare = free_cpus(db, order, crowd);
    // A pool may replace its members as it goes.
    double busy = of_pool ? ceil(crowd->life_ns / crowd->span_ns) : crowd->busy_count;
    double usable = MIN(cpus + spare, busy);
    json_t *evidence = json_pack(
        "{s:s, s:o, s:i, s:I, s:I, s:I, s:o, s:o, s:i}", "among",
        of_pool    ? "processes"
        : of_ranks ? "ranks"
                   : "threads",
        "host", json_form_text(summary->extent.hosts > 1 ? first->process->host : NULL),
        "busy_threads", (int)busy, "cpus", (json_int_t)crowd->cpus, "first_cpu",
        (json_int_t)first->facts->first_cpu, "last_cpu", (json_int_t)first->facts->last_cpu,
        "free_cpus", json_form_number(spare), "on_cpu_percent",
        json_form_number(100 * crowd->cpu_ns / crowd->life_ns), "more_groups", (int)alike - 1);
    findings_add(findings,
                 (struct finding){.evidence = evidence,
                                  .saving_seconds = crowd->cpu_ns / 1e9 * (1 / cpus - 1 / usable),
                                  .explains = of_ranks ? ACTIVITY_MPI : ACTIVITY_OMP_BARRIER,
                                  .profiles = profiles});
}

static bool report_worst(const struct summary *summary, struct findings *findings,
                         bool joins_siblings)
{
    const struct database *db = summary->db;
    struct grouping grouping = {db->profiles, joins_siblings};
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t p = 0; p < db->profile_count; p++)
        if (summary->threads->threads[p].is_active && db->profiles[p].facts->cpu_count > 0)
            g_array_append_val(order, p);
    g_array_sort_with_data(order, by_cpus, &grouping);
    const uint32_t *profiles = (const uint32_t *)order->data;
    struct crowd worst = {0};
    unsigned count = 0;
    for (unsigned first = 0, end; first < order->len; first = end) {
        for (end = first;
             end < order->len && !by_cpus(&profiles[first], &profiles[end], &grouping);)
            end++;
        struct crowd crowd = crowd_of(db, profiles + first, end - first);
        if (!is_too_large(summary, &crowd) || !saving_is_notable(summary, crowd.cpu_ns / 1e9, 0.5))
            continue;
        if (!count++ || (double)crowd.busy_count / (double)crowd.cpus >
                            (double)worst.busy_count / (double)worst.cpus)
            worst = crowd;
    }
    if (count)
        report(summary, findings, order, &worst, count, joins_siblings);
    return count;
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    if (summary->db->run && !summary->query->windowed && teams_are_comparable(summary) &&
        !report_worst(summary, findings, false))
        report_worst(summary, findings, true);
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence"),
                 *place = json_object_get(finding, "place");
    bool of_ranks = g_str_equal(text_in(evidence, "among"), "ranks");
    double threads = number_in(evidence, "busy_threads"), cpus = number_in(evidence, "cpus");
    double spare = number_in(evidence, "free_cpus"), more = number_in(evidence, "more_groups");
    g_autofree char *who =
        list_cut(text_in(place, of_ranks ? "ranks" : "threads"), MEMBERS_WIDTH, (unsigned)threads);
    GString *text = wording->text;
    bool of_pool = g_str_equal(text_in(evidence, "among"), "processes");
    if (of_pool)
        g_string_append_printf(text, "child processes, with %.0f busy threads at a time,", threads);
    else
        g_string_append_printf(text, "%s %s", text_in(evidence, "among"), who);
    if (!of_ranks && *text_in(place, "ranks"))
        g_string_append_printf(text, " of rank %s", text_in(place, "ranks"));
    if (of_ranks && strpbrk(text_in(place, "threads"), ",-"))
        g_string_append_printf(text, ", with %.0f busy threads,", threads);
    if (cpus == 1)
        g_string_append_printf(text, " share core %.0f", number_in(evidence, "first_cpu"));
    else
        g_string_append_printf(text, " share %.0f cores", cpus);
    if (*text_in(evidence, "host"))
        g_string_append_printf(text, " of %s", text_in(evidence, "host"));
    if (spare > 0)
        g_string_append_printf(text, " while the job has %.0f more", spare);
    g_string_append_printf(text, ", so each runs %.0f%% of the time",
                           number_in(evidence, "on_cpu_percent"));
    if (more > 0)
        g_string_append_printf(text, "; %.0f more %s crowded too", more,
                               more == 1 ? "group is" : "groups are");
    g_string_append_c(text, '.');
    if (of_pool)
        wording->remedy = spare > 0 ? "Let them spread: check taskset and the launcher's binding."
                                    : "Start fewer processes or threads, or ask for more cores.";
    else if (spare > 0)
        wording->remedy =
            of_ranks || *text_in(place, "ranks")
                ? "Bind each to cores of its own (mpirun --map-by slot:PE=N, srun -c N)."
                : "Let them spread: check taskset, OMP_PLACES and OMP_PROC_BIND.";
}

const struct finding_kind placement_finding = {
    .name = "placement",
    .view = "ranks",
    .remedy = "Start fewer ranks or threads, or ask for more cores.",
    .detect = detect,
    .word = word,
};
