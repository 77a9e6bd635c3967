// Whatever limits the measurement's quality, with its remedy.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/blame.h"
#include "libcommon/analysis/views/messages.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/positions.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/run.h"
#include "libcommon/recording/layout/gpu_metrics.h"

#include <string.h>

enum { FEW_SAMPLES = 100, FEW_LOST_SAMPLES = 10 };
static const double NOTABLE_PARTIAL_PERCENT = 1, NOTABLE_LOST_PERCENT = 1, NOTABLE_PERCENT = 20;
static const double LONGEST_TICK_SECONDS = 0.0101;

static const struct {
    const char *cause, *remedy;
} partial_reasons[PARTIAL_REASON_COUNT] = {
    [PARTIAL_NO_UNWIND_INFO] = {"code without unwind information",
                                "Compile that code with -fasynchronous-unwind-tables."},
    [PARTIAL_NO_MODULE] = {"generated code without a frame pointer",
                           "Have the JIT compiler keep frame pointers."},
    [PARTIAL_BAD_STACK] = {"frames that point outside the stack",
                           "Look for assembly with wrong .cfi directives, or hand-made stacks."},
    [PARTIAL_TOO_DEEP] = {"stacks too deep to walk",
                          "Use the flat or bottom-up view, which need only the innermost frames."},
    [PARTIAL_BUSY] = {"libunwind being in use, or hpcfnbounds still at work",
                      "Use the flat or bottom-up view, which need only the innermost frames."},
};

static const struct {
    const char *frame, *language, *remedy;
} interpreters[] = {
    {"_PyEval_EvalFrame", "Python",
     "Python's own frames need a release of CPython 3.9 to 3.15 that exports its symbols."},
    {"luaV_execute", "Lua", "Use a Lua profiler for the script."},
    {"Perl_runops", "Perl", "Use Devel::NYTProf for the script."},
    {"Rf_eval", "R", "Use Rprof for the R code."},
    {"rb_vm_exec", "Ruby", "Use rbspy for the Ruby code."},
};

static void check_run(struct summary *summary)
{
    const struct run *run = summary->db->run;
    if (summary->extent.runs > 1)
        summary_warn(summary, "several runs",
                     "Give each run a directory of its own (hpcrun -o) to see it alone.",
                     "This holds %u runs; their costs and wall times are added up.",
                     summary->extent.runs);
    if (run->warning_count)
        summary_note(summary, "merging",
                     run->warning_count > 1 ? "The database's run.json lists the other warnings."
                                            : NULL,
                     "When merging: %s.", run->warnings[0]);
    double dropped = 0;
    for (size_t i = 0; i < run->process_count; i++)
        dropped += (double)run->processes[i].dropped_gpu_operations;
    if (dropped > 0)
        summary_warn(summary, "dropped gpu operations",
                     "Have the program wait for its device now and then, and before it ends.",
                     "%.0f GPU operation%s not recorded, so GPU times and counts are too low.",
                     dropped, dropped == 1 ? " was" : "s were");
}

// A timer loses the samples that interrupt hpcrun itself, in the same share at any rate. They are
// weighed against its own, since a wrapper's exact counts can be millions of times as many.
static void check_lost_samples(struct summary *summary)
{
    const struct database *db = summary->db;
    const struct db_metric *timer =
        metric_with_role(db, METRIC_CPU_TIME) ?: metric_with_role(db, METRIC_REAL_TIME);
    double taken = 0, lost = 0;
    for (size_t i = 0; i < db->run->profile_count; i++) {
        taken += (double)db->run->profiles[i].facts.samples;
        lost += (double)db->run->profiles[i].facts.lost_samples;
    }
    if (lost < FEW_LOST_SAMPLES)
        return;
    double kept = timer ? (double)timer->facts.samples : taken;
    double percent = 100 * lost / (lost + kept);
    if (timer && percent >= NOTABLE_PERCENT)
        summary_note(summary, "lost samples",
                     taken > kept ? "For true times, measure with the timer alone." : NULL,
                     "%.0f%% of the timer's samples were lost while hpcrun itself was at work, "
                     "and that time is charged to the program.",
                     percent);
    else if (!timer && percent >= NOTABLE_LOST_PERCENT)
        summary_note(summary, "lost samples", NULL,
                     "%.0f samples were lost, beside %.0f that were kept.", lost, kept);
}

// A CPU timer fires only at the kernel's tick, so asking it for more than the default gains little.
static const char *how_to_get_samples(const struct summary *summary)
{
    const struct metric_facts *facts = &summary->query->metrics[0]->facts;
    if (summary->query->windowed)
        return "Choose a longer window.";
    if (summary->query->metrics[0]->unit != UNIT_SECONDS)
        return "Run longer, or sample more often.";
    if (facts->sampling == SAMPLING_BY_PERIOD && facts->rate > LONGEST_TICK_SECONDS)
        return "Run longer, or sample at the default rate.";
    return summary->extent.period < 0.002 ? "Run longer."
                                          : "Run longer, or use hpcrun -e REALTIME@1000.";
}

static void check_sampling(struct summary *summary)
{
    const struct db_metric *metric = summary->query->metrics[0];
    double samples = summary->extent.samples;
    if (summary->costs->columns[0].total == 0)
        summary_note(summary, "no samples", NULL, "Nothing was recorded in %s here.", metric->name);
    else if (samples < FEW_SAMPLES) // Two deviations of a share of one half.
        summary_note(summary, "few samples", how_to_get_samples(summary),
                     "Too few samples: with only %.0f, a share can be off by %.0f points.", samples,
                     100 / sqrt(MAX(samples, 1)));
    if (metric->facts.multiplexed)
        summary_note(summary, "multiplexed", "Measure fewer events at once for exact counts.",
                     "%s was multiplexed: counted for part of the time, and scaled up.",
                     metric->name);
}

// The summary lists leaks whichever metric is chosen.
static void check_tracked_share(struct summary *summary)
{
    g_autofree char *caveat = NULL;
    for (uint32_t i = 0; i < summary->db->metric_count && !caveat; i++)
        caveat = metric_share_caveat(&summary->db->metrics[i]);
    if (caveat)
        summary_note(summary, "share", "Measure without -mp for totals.", "%s.", caveat);
}

static void check_messages(struct summary *summary)
{
    const struct database *db = summary->db;
    bool was_asked = false;
    for (size_t i = 0; db->run && i < db->run->process_count; i++)
        was_asked |= db->run->processes[i].counts_messages != 0;
    for (uint32_t f = 0; was_asked && !messages_were_counted(db) && f < db->function_count; f++) {
        if (origin_is_static_mpi(db->functions[f])) {
            summary_warn(summary, "messages", "Link with Open MPI's or MPICH's shared library.",
                         "Messages were not counted, because MPI is linked into %s.",
                         db->functions[f]->module->name);
            return;
        }
    }
}

static void check_locks(struct summary *summary)
{
    const struct database *db = summary->db;
    const struct thread_table *table = summary->threads;
    bool were_timed = metric_with_role(db, METRIC_LOCK_WAIT);
    if (were_timed && !metric_with_role(db, METRIC_REAL_TIME) && run_was_cut_short(db))
        summary_note(summary, "locks", "--view stacks lists such waits, as in a deadlock.",
                     "Without REALTIME, a wait for a lock that never ended counts as no time.");
    // Samples cannot tell a wait from the cost of taking a free lock, so this is no finding.
    if (!were_timed && summary->seconds_per_unit && table->active_count > 1 &&
        100 * table->by_activity[ACTIVITY_LOCK] > NOTABLE_PERCENT * table->total)
        summary_note(summary, "locks", "hpcrun --detailed shows who holds them meanwhile.",
                     "Much of the time goes to taking locks.");
}

// The share of the cost at or below the frames whose name starts so.
static double percent_below(const struct costs *costs, const char *prefix)
{
    g_autofree bool *matches = g_new(bool, costs->function_count);
    for (uint32_t f = 0; f < costs->function_count; f++)
        matches[f] = g_str_has_prefix(costs->db->functions[f]->name, prefix);
    double cost = 0;
    for (uint32_t c = memchr(matches, true, costs->function_count) ? 1 : costs->context_count;
         c < costs->context_count;) {
        bool is_match = matches[costs->contexts[c].function->index];
        cost += is_match ? costs->columns[0].inclusive[c] : 0;
        c = is_match ? costs->contexts[c].end : c + 1;
    }
    return costs_percent(costs, cost);
}

// HPCToolkit files its idle OpenMP workers with the partial paths.
static double partial_percent(const struct costs *costs)
{
    const double *inclusive = costs->columns[0].inclusive;
    double cost = 0;
    for (uint32_t entry = 1; entry < costs->context_count; entry = costs->contexts[entry].end) {
        if (!g_str_equal(costs->contexts[entry].function->name, ENTRY_NAME_PARTIAL))
            continue;
        cost += inclusive[entry];
        for (uint32_t c = entry + 1; c < costs->contexts[entry].end; c = costs->contexts[c].end)
            cost -=
                g_str_equal(costs->contexts[c].function->name, LABEL_OMP_IDLE) ? inclusive[c] : 0;
    }
    return costs_percent(costs, cost);
}

static void check_partial_paths(struct summary *summary)
{
    double percent = partial_percent(summary->costs);
    if (percent < NOTABLE_PARTIAL_PERCENT)
        return;
    double counts[PARTIAL_REASON_COUNT] = {0};
    unsigned most = 0;
    for (unsigned reason = 0; summary->db->run && reason < PARTIAL_REASON_COUNT; reason++) {
        for (uint32_t p = 0; p < summary->db->profile_count; p++)
            counts[reason] += summary->query->selected[p]
                                  ? (double)summary->db->profiles[p].facts->partial[reason]
                                  : 0;
        most = counts[reason] > counts[most] ? reason : most;
    }
    bool is_known = counts[most] > 0;
    summary_note(summary, "partial paths", partial_reasons[is_known ? most : PARTIAL_BUSY].remedy,
                 "%.1f%% lies on partial call paths%s%s, so callers show too little.", percent,
                 is_known ? ", mostly from " : "", is_known ? partial_reasons[most].cause : "");
}

static bool check_interpreters(struct summary *summary)
{
    double generated = percent_below(summary->costs, LABEL_NO_MODULE);
    if (generated >= NOTABLE_PERCENT)
        summary_note(
            summary, "generated code",
            "Have the runtime write a perf map, as node --perf-basic-prof does.",
            "%.0f%% lies in or below code that was generated at run time, which has no names.",
            generated);
    for (size_t i = 0; i < G_N_ELEMENTS(interpreters); i++) {
        double percent = percent_below(summary->costs, interpreters[i].frame);
        if (percent >= NOTABLE_PERCENT) {
            summary_note(summary, "interpreter", interpreters[i].remedy,
                         "%.0f%% lies below the %s interpreter, whose frames are shown in place of "
                         "the script's functions.",
                         percent, interpreters[i].language);
            return true;
        }
    }
    return false;
}

static void check_debug_information(struct summary *summary)
{
    const struct costs *costs = summary->costs;
    const uint8_t *origins = origin_classify(summary->db);
    g_autofree double *by_module = g_new0(double, summary->db->module_count);
    const struct db_module *worst = NULL;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_function *function = costs->contexts[c].function;
        if (!function->module || function->file || costs->contexts[c].line ||
            origins[function->index] != ORIGIN_USER ||
            g_str_equal(function->module->path, GPU_KERNEL_MODULE) ||
            g_str_equal(function->module->path, GPU_RANGE_MODULE))
            continue;
        by_module[function->module->index] += costs->columns[0].own[c];
        if (!worst || by_module[function->module->index] > by_module[worst->index])
            worst = function->module;
    }
    double percent = worst ? costs_percent(costs, by_module[worst->index]) : 0;
    if (worst && percent >= NOTABLE_PERCENT)
        summary_note(summary, "no debug information",
                     "Compile with -g (keep -O2), or install its debug package.",
                     "%s has no debug information, so %.0f%% has no source lines.", worst->name,
                     percent);
}

static bool write_warnings(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    bool knows_times = false;
    for (uint32_t p = 0; summary->db->run && p < summary->db->profile_count; p++)
        knows_times |= summary->db->profiles[p].facts->wall_ns > 0;
    if (summary->db->run) {
        check_run(summary);
        check_lost_samples(summary);
    }
    const char *caveat =
        metric_is_blame(summary->query->metrics[0])
            ? blame_caveat(summary->db, summary->query->from_ns, summary->query->to_ns)
            : NULL;
    if (caveat)
        summary_warn(summary, "blame", NULL, "%s", caveat);
    check_tracked_share(summary);
    check_messages(summary);
    check_locks(summary);
    check_sampling(summary);
    check_partial_paths(summary);
    if (!check_interpreters(summary))
        check_debug_information(summary);
    if (!knows_times)
        summary_note(summary, "assumed", NULL,
                     "%s, so blocked time is unknown; assumed: one run that ended normally%s.",
                     summary->db->run ? "The measurements record no wall or CPU times"
                                      : "The database has no run.json",
                     isnan(summary->extent.wall_seconds) ? ""
                                                         : " and lasted as long as its traces");
    return true;
}

const struct part warnings_part = {.write = write_warnings};
