// Ranks leave such a call at about the same instant, which gives the estimate. None leaves before
// all have entered, which bounds it.
#include "hpcmerge/survey/clocks.h"

#include "hpcmerge/common/order.h"

// Bounds may contradict each other by a drift of the clocks. Beyond that, the hosts have not timed
// the same calls.
enum { SLACK_NS = 1000 * 1000, NS_PER_DRIFTED_NS = 2000 };
static const uint64_t DATE_MAX = INT64_MAX / 2; // so that differences of differences fit

struct meeting_times clocks_take(struct measurement *measurement)
{
    struct meeting_times times = {0};
    uint64_t start_ns = measurement->process.start_ns;
    for (size_t p = 0; p < measurement->profile_count; p++) {
        struct measured_profile *profile = &measurement->profiles[p];
        size_t kept = 0;
        for (size_t i = 0; i < profile->keyed_count; i++) {
            const struct measured_keyed_value *value = &profile->keyed[i];
            if (value->kind != KEY_MEETING_ENTERED && value->kind != KEY_MEETING_LEFT)
                profile->keyed[kept++] = *value;
            else if (value->value < MEETING_SLOTS && value->amounts.time_ns < DATE_MAX / 2 &&
                     start_ns < DATE_MAX / 2)
                (value->kind == KEY_MEETING_LEFT ? times.left : times.entered)[value->value] =
                    (int64_t)(start_ns + value->amounts.time_ns);
        }
        profile->keyed_count = kept;
    }
    return times;
}

static int by_run_and_host(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct process_facts *a = &((const struct surveyed_process *)left)->facts,
                               *b = &((const struct surveyed_process *)right)->facts;
    return strcmp(a->run, b->run) ?: strcmp(a->host, b->host);
}

struct host {
    uint32_t first, end; // among the ordered processes
    const char *run;
    uint32_t lowest_rank;       // that has timed a call; UINT32_MAX if none has
    struct meeting_times times; // of the last to enter and the first to leave
};

static void add_process(struct host *host, const struct surveyed_process *process)
{
    for (unsigned slot = 0; slot < MEETING_SLOTS; slot++) {
        int64_t entered = process->meetings.entered[slot], left = process->meetings.left[slot];
        if (!entered || !left)
            continue;
        host->lowest_rank = MIN(host->lowest_rank, (uint32_t)process->facts.rank);
        host->times.entered[slot] = MAX(host->times.entered[slot], entered);
        host->times.left[slot] = MIN(host->times.left[slot] ?: left, left);
    }
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

struct alignment {
    int64_t offset_ns, drift_ns;
};

static struct alignment alignment_of(const struct meeting_times *own,
                                     const struct meeting_times *base)
{
    int64_t estimates[MEETING_SLOTS], low = INT64_MIN, high = INT64_MAX, first = 0, last = 0;
    size_t count = 0;
    for (unsigned slot = 0; slot < MEETING_SLOTS; slot++) {
        if (!own->left[slot] || !base->left[slot])
            continue;
        estimates[count++] = base->left[slot] - own->left[slot];
        low = MAX(low, base->entered[slot] - own->left[slot]);
        high = MIN(high, base->left[slot] - own->entered[slot]);
        first = first ?: base->left[slot];
        last = base->left[slot];
    }
    int64_t drift_ns = low > high ? low - high : 0;
    if (!count || drift_ns > SLACK_NS + (last - first) / NS_PER_DRIFTED_NS)
        return (struct alignment){0, drift_ns};
    qsort(estimates, count, sizeof *estimates, ascending);
    return (struct alignment){CLAMP(estimates[count / 2], MIN(low, high), MAX(low, high)),
                              drift_ns};
}

void clocks_align(struct survey *survey)
{
    g_autofree uint32_t *order = order_of(survey->processes, by_run_and_host, NULL);
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct host));
    for (uint32_t i = 0; i < survey->processes->len; i++) {
        const struct surveyed_process *process = survey_process(survey, order[i]);
        if (i == 0 || by_run_and_host(survey_process(survey, order[i - 1]), process, NULL))
            g_array_append_vals(
                array, &(struct host){i, .run = process->facts.run, .lowest_rank = UINT32_MAX}, 1);
        struct host *host = &g_array_index(array, struct host, array->len - 1);
        host->end = i + 1;
        add_process(host, process);
    }
    const struct host *hosts = (const struct host *)array->data;
    for (uint32_t first = 0, end; first < array->len; first = end) {
        const struct host *base = &hosts[first];
        for (end = first; end < array->len && g_str_equal(hosts[end].run, base->run); end++)
            base = hosts[end].lowest_rank < base->lowest_rank ? &hosts[end] : base;
        for (const struct host *host = hosts + first; host < hosts + end; host++) {
            struct alignment alignment =
                host == base ? (struct alignment){0} : alignment_of(&host->times, &base->times);
            for (uint32_t i = host->first; i < host->end; i++) {
                struct process_facts *facts = &survey_process(survey, order[i])->facts;
                facts->clock_offset_ns = alignment.offset_ns;
                facts->clock_drift_ns = alignment.drift_ns;
            }
        }
    }
}
