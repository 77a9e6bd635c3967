#include "libcommon/analysis/views/blame.h"

#include "libcommon/analysis/views/blame_devices.h"
#include "libcommon/analysis/views/blame_walk.h"
#include "libcommon/analysis/views/query.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/trace.h"

#include <sys/mman.h>
#include <unistd.h>

// More instants would change no share by a percent.
enum { INSTANTS_MAX = 1 << 14, INSTANTS_MIN = 128, LARGE_TRACE_RECORDS = 1 << 16 };
// Waits are long if this share of them, beyond what chance gives, goes on at the next sample.
static const double LASTING_SHARE = 2.0 / 3, CHANCE_MAX = 0.8;

struct host {
    uint32_t first, count; // of the traces
    struct instants instants;
    bool is_aligned;
    // Its instant 0 among the tallies, or NO_TALLY if its run has no other host.
    size_t first_tally;
    int64_t drift_ns; // the largest of its run
};
#define NO_TALLY SIZE_MAX

// Of the ranks of all hosts of a run, at one instant.
struct shared_tally {
    uint64_t working;
    uint64_t waiting; // on hosts where no rank works, and waits are long
};

struct blame {
    struct blame_request request;
    struct team_finder finder;
    GPtrArray *traces;
    GArray *hosts, *tallies;
};

// Of one team at one instant.
struct tally {
    double working, waiting;
};

struct count {
    const struct blame *blame;
    const struct host *host;
    const struct blame_team *team;
    struct instants instants; // of its host, those in the team's lifetime
    struct tally *tallies;
    struct shared_tally *shared; // NULL unless these are ranks, and other hosts have more
    bool ended_wait, has_long_waits;
    // If members waited independently: the variance of how many do, and the chance that all do.
    double chance_variance, chance_of_all;
};

static int compare_traces(const void *left, const void *right, void *db)
{
    return blame_compare_traces(db, *(void *const *)left, *(void *const *)right, false);
}

static const struct db_profile *profile_of(const struct blame *blame, uint32_t trace)
{
    return &blame->finder.db
                ->profiles[((const struct db_trace *)blame->traces->pdata[trace])->profile];
}

// Instants from date 0 on that cover the traces from `first` to `end`, which are of one run.
static struct instants choose_instants(const struct blame *blame, uint32_t first, uint32_t end)
{
    const struct blame_request *request = &blame->request;
    const struct database *db = blame->finder.db;
    uint64_t from_ns = db->run ? UINT64_MAX : 0, to_ns = db->run ? 0 : UINT64_MAX;
    uint64_t step_ns = 0, longest = 1;
    for (uint32_t i = first; i < end; i++) {
        const struct db_profile *profile = profile_of(blame, i);
        const struct process_facts *process = profile->process;
        step_ns = MAX(step_ns, trace_step_ns(process, profile->facts));
        longest = MAX(longest, ((const struct db_trace *)blame->traces->pdata[i])->length);
        if (process) {
            from_ns = MIN(from_ns, (uint64_t)process->start_ns + process->clock_offset_ns);
            to_ns = MAX(to_ns, (uint64_t)process->end_ns + process->clock_offset_ns);
        }
    }
    from_ns = MAX(from_ns, db->trace_start_ns);
    to_ns = MIN(MIN(to_ns, db->trace_end_ns), INT64_MAX);
    step_ns = step_ns ?: MAX((to_ns - MIN(from_ns, to_ns)) / longest, 100 * 1000);
    from_ns = MAX(from_ns, request->from_ns);
    to_ns = MIN(to_ns, request->to_ns ?: UINT64_MAX);
    if (from_ns >= to_ns)
        return (struct instants){.stride_ns = step_ns, .step_ns = step_ns};
    uint64_t most = request->most_samples ? CLAMP(request->most_samples / blame->traces->len,
                                                  INSTANTS_MIN, INSTANTS_MAX)
                                          : INSTANTS_MAX;
    // An odd stride keeps step with fewer programs.
    uint64_t stride_ns = step_ns * (((to_ns - from_ns) / step_ns + most - 1) / most | 1);
    return (struct instants){from_ns - from_ns % step_ns, stride_ns,
                             (to_ns - from_ns + step_ns) / stride_ns + 1, step_ns};
}

// Each host has the run's instants, moved to the nearest of its own.
static struct host host_new(const struct blame *blame, uint32_t first, uint32_t end,
                            struct instants instants)
{
    const struct process_facts *process = profile_of(blame, first)->process;
    bool is_aligned = trace_step_ns(process, profile_of(blame, first)->facts);
    if (is_aligned) {
        int64_t step_ns = (int64_t)instants.step_ns;
        int64_t phase_ns =
            (process->grid_origin_ns % step_ns + process->clock_offset_ns % step_ns + 2 * step_ns) %
            step_ns;
        instants.first_ns += phase_ns > step_ns / 2 ? phase_ns - step_ns : phase_ns;
    }
    return (struct host){first, end - first, instants, is_aligned, NO_TALLY, 0};
}

static void add_run(struct blame *blame, uint32_t first, uint32_t end)
{
    struct instants instants = choose_instants(blame, first, end);
    const struct db_trace *const *traces = (const void *)blame->traces->pdata;
    unsigned first_host = blame->hosts->len;
    int64_t drift_ns = 0;
    for (uint32_t i = first; i < end && profile_of(blame, i)->process; i++)
        drift_ns = MAX(drift_ns, profile_of(blame, i)->process->clock_drift_ns);
    for (uint32_t from = first, to; from < end; from = to) {
        for (to = from;
             to < end && !blame_compare_traces(blame->finder.db, traces[from], traces[to], true);)
            to++;
        struct host host = host_new(blame, from, to, instants);
        host.drift_ns = drift_ns;
        if (to - from < end - first)
            host.first_tally = blame->tallies->len;
        g_array_append_val(blame->hosts, host);
    }
    if (blame->hosts->len - first_host > 1)
        g_array_set_size(blame->tallies, blame->tallies->len + instants.count);
}

struct blame *blame_new(const struct database *db, struct blame_request request)
{
    struct blame *blame = g_new(struct blame, 1);
    *blame = (struct blame){request, team_finder_new(db), g_ptr_array_new(),
                            g_array_new(false, false, sizeof(struct host)),
                            g_array_new(false, true, sizeof(struct shared_tally))};
    for (const struct db_trace *trace = db->traces; trace < db->traces + db->trace_count; trace++)
        if (trace->length > 1 && db->profiles[trace->profile].kind == PROFILE_THREAD)
            g_ptr_array_add(blame->traces, (void *)trace);
    g_ptr_array_sort_with_data(blame->traces, compare_traces, (void *)db);
    for (uint32_t first = 0, end; first < blame->traces->len; first = end) {
        const struct process_facts *process = profile_of(blame, first)->process;
        for (end = first;
             end < blame->traces->len &&
             (!process || g_str_equal(profile_of(blame, end)->process->run, process->run));)
            end++;
        add_run(blame, first, end);
    }
    return blame;
}

void blame_free(struct blame *blame)
{
    if (!blame)
        return;
    team_finder_clear(&blame->finder);
    g_ptr_array_unref(blame->traces);
    g_array_unref(blame->hosts);
    g_array_unref(blame->tallies);
    g_free(blame);
}

uint32_t blame_host_count(const struct blame *blame)
{
    return blame->hosts->len;
}

uint64_t *blame_tallies(struct blame *blame, size_t *count)
{
    *count = blame->tallies->len * sizeof(struct shared_tally) / sizeof(uint64_t);
    return (uint64_t *)blame->tallies->data;
}

static void free_pages(const struct blame *blame, const struct db_trace *trace, uint64_t least)
{
    size_t into_page = (uintptr_t)trace->records % getpagesize();
    if (blame->request.frees_pages && trace->length >= least)
        madvise((void *)(trace->records - into_page),
                into_page + trace->length * TRACE_RECORD_BYTES, MADV_DONTNEED);
}

static struct walk walk_of(const struct count *count, unsigned member)
{
    return walk_start(&count->blame->finder, count->team, count->team->traces->pdata[member],
                      count->instants, !count->blame->request.only_seen_waits, count->ended_wait);
}

// Returns by how many its waits that last exceed what long waits need.
static double count_member(struct count *count, unsigned member)
{
    struct walk walk = walk_of(count, member);
    double waits = 0, lasting = 0;
    for (uint64_t i = walk.first; i < walk.end; i++) {
        uint64_t date_ns = instants_date(&count->instants, i);
        struct sighting seen = walk_to(&walk, date_ns);
        count->tallies[i].working += seen.part == PLAYS_WORKER;
        count->tallies[i].waiting += seen.part == PLAYS_WAITER ? seen.weight : 0;
        if (seen.part == PLAYS_WAITER) {
            waits++;
            lasting += walk_to(&walk, date_ns + count->instants.step_ns).part == PLAYS_WAITER;
        }
    }
    free_pages(count->blame, walk.trace, LARGE_TRACE_RECORDS);
    double share = waits ? waits / (double)(walk.end - walk.first) : 0;
    count->chance_variance += share * (1 - share);
    count->chance_of_all *= share;
    double chance = MIN(share, CHANCE_MAX);
    // Waits of ranks must outlast the drift between the hosts' clocks too, as they do a step.
    double drift =
        count->shared ? (double)count->host->drift_ns / (double)count->instants.step_ns : 0;
    return lasting - waits * (1 - (1 - chance) * (1 - LASTING_SHARE) / MAX(drift, 1));
}

static struct count count_team(const struct blame *blame, const struct host *host,
                               const struct blame_team *team)
{
    uint64_t first_start = UINT64_MAX, last_start = 0, first_end = UINT64_MAX, last_end = 0;
    for (unsigned i = 0; i < team->traces->len; i++) {
        const struct db_trace *trace = team->traces->pdata[i];
        uint64_t start_ns = trace_time(trace, 0), end_ns = trace_time(trace, trace->length - 1);
        first_start = MIN(first_start, start_ns);
        last_start = MAX(last_start, start_ns);
        first_end = MIN(first_end, end_ns);
        last_end = MAX(last_end, end_ns);
    }
    struct count count = {blame,
                          host,
                          team,
                          host->instants,
                          .ended_wait = last_start < first_end,
                          .chance_of_all = 1};
    uint64_t first =
        instants_before(&host->instants, first_start - MIN(first_start, host->instants.step_ns));
    count.instants.first_ns = instants_date(&host->instants, first);
    count.instants.count = MAX(instants_before(&host->instants, last_end), first) - first;
    count.tallies = g_new0(struct tally, count.instants.count);
    if (team->kind == BLAME_RANKS && host->first_tally != NO_TALLY && count.instants.count)
        count.shared =
            &g_array_index(blame->tallies, struct shared_tally, host->first_tally + first);
    double excess = 0;
    for (unsigned i = 0; i < team->traces->len; i++)
        excess += count_member(&count, i);
    count.has_long_waits = excess >= 0;
    for (uint64_t i = 0; team->streams && i < count.instants.count; i++)
        count.tallies[i].waiting =
            blame_device_is_idle(blame->finder.db, team, instants_date(&count.instants, i));
    return count;
}

static GArray *teams_of(const struct blame *blame, const struct host *host, bool only_ranks)
{
    const struct db_trace *const *traces = (const void *)(blame->traces->pdata + host->first);
    bool of_devices = blame->request.of_devices;
    GArray *teams =
        blame_teams_of(&blame->finder, traces, of_devices ? 0 : host->count, only_ranks);
    if (of_devices)
        blame_add_device_teams(blame->finder.db, traces, host->count, teams);
    return teams;
}

static bool is_wanted(const struct blame *blame, enum blame_team_kind kind)
{
    return !blame->request.kinds || blame->request.kinds >> kind & 1;
}

static void leave_host(const struct blame *blame, const struct host *host)
{
    for (uint32_t i = 0; i < host->count; i++)
        free_pages(blame, blame->traces->pdata[host->first + i], 0);
}

void blame_count_host(struct blame *blame, uint32_t number)
{
    const struct host *host = &g_array_index(blame->hosts, struct host, number);
    if (host->first_tally == NO_TALLY || !is_wanted(blame, BLAME_RANKS))
        return;
    g_autoptr(GArray) teams = teams_of(blame, host, true);
    for (unsigned t = 0; t < teams->len; t++) {
        const struct blame_team *team = &g_array_index(teams, struct blame_team, t);
        if (team->kind != BLAME_RANKS)
            continue;
        struct count count = count_team(blame, host, team);
        for (uint64_t i = 0; i < count.instants.count; i++) {
            struct tally tally = count.tallies[i];
            if (tally.working)
                __atomic_fetch_add(&count.shared[i].working, (uint64_t)tally.working,
                                   __ATOMIC_RELAXED);
            else if (count.has_long_waits)
                __atomic_fetch_add(&count.shared[i].waiting, (uint64_t)tally.waiting,
                                   __ATOMIC_RELAXED);
        }
        g_free(count.tallies);
    }
    leave_host(blame, host);
}

// Calls that are shorter than the microseconds between two CPUs' samples meet the others' work at
// random. Real waits are long, or many members wait together, or hardly ever all of them do.
static bool looks_like_chance(const struct count *count)
{
    enum { FEWEST_EXPECTED = 10 };
    double instants = 0, sum = 0, squares = 0, all_wait = 0;
    for (const struct tally *tally = count->tallies; tally < count->tallies + count->instants.count;
         tally++) {
        all_wait += tally->waiting >= count->team->traces->len;
        instants += tally->working > 0;
        sum += tally->working > 0 ? tally->waiting : 0;
        squares += tally->working > 0 ? tally->waiting * tally->waiting : 0;
    }
    double expected = count->chance_of_all * (double)count->instants.count;
    return !count->has_long_waits &&
           squares * instants - sum * sum <= 2 * count->chance_variance * instants * instants &&
           (expected < FEWEST_EXPECTED || all_wait >= expected / 2);
}

// At one instant, in seconds: what each worker causes, and what each waiter waits for a worker.
struct share {
    double caused, waited;
};

static struct share *share_out(const struct count *count, struct blame_totals *totals)
{
    double seconds = (double)count->instants.stride_ns / 1e9;
    bool is_chance = looks_like_chance(count);
    struct share *shares = g_new0(struct share, count->instants.count);
    for (uint64_t i = 0; i < count->instants.count; i++) {
        struct tally tally = count->tallies[i];
        struct shared_tally all = count->shared ? count->shared[i] : (struct shared_tally){0};
        bool is_near = tally.working && count->host->is_aligned;
        bool can_tell = is_near || count->has_long_waits;
        if (tally.working && can_tell)
            shares[i].caused = seconds * tally.waiting / tally.working;
        if (all.working)
            shares[i].caused += seconds * (double)all.waiting / (double)all.working;
        if (can_tell && (tally.working || all.working))
            shares[i].waited = seconds;
        totals->waiting += seconds * tally.waiting;
        // If samples that were all taken together find nobody at work, then nobody is late.
        if (!can_tell && (count->shared || !count->host->is_aligned))
            totals->too_short += seconds * tally.waiting;
        else if (is_chance)
            totals->by_chance += seconds * tally.waiting;
    }
    return shares;
}

static void charge_member(const struct count *count, unsigned member, const struct share *shares,
                          blame_charge_fn *take, void *closure)
{
    struct walk walk = walk_of(count, member);
    AUTO(key_table_clear) struct key_table contexts = {0};
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(struct share));
    for (uint64_t i = walk.first; i < walk.end; i++) {
        if (!shares[i].caused && !shares[i].waited)
            continue;
        struct sighting seen = walk_to(&walk, instants_date(&count->instants, i));
        struct share own = {seen.part == PLAYS_WORKER ? shares[i].caused : 0,
                            seen.part == PLAYS_WAITER ? shares[i].waited * seen.weight : 0};
        if (!own.caused && !own.waited)
            continue;
        uint32_t number = key_table_add(&contexts, (struct key){.value = seen.context});
        if (number == sums->len)
            g_array_set_size(sums, number + 1);
        g_array_index(sums, struct share, number).caused += own.caused;
        g_array_index(sums, struct share, number).waited += own.waited;
    }
    free_pages(count->blame, walk.trace, LARGE_TRACE_RECORDS);
    for (uint32_t i = 0; i < contexts.count; i++) {
        struct share sum = g_array_index(sums, struct share, i);
        take(&(struct blame_charge){walk.trace->profile, (uint32_t)contexts.keys[i].value,
                                    count->team->kind, sum.caused, sum.waited},
             closure);
    }
}

void blame_charge_host(const struct blame *blame, uint32_t number, blame_charge_fn *take,
                       void *closure, struct blame_totals *totals)
{
    const struct host *host = &g_array_index(blame->hosts, struct host, number);
    g_autoptr(GArray) teams = teams_of(blame, host, blame->request.kinds == 1 << BLAME_RANKS);
    for (unsigned t = 0; t < teams->len; t++) {
        const struct blame_team *team = &g_array_index(teams, struct blame_team, t);
        bool has_partners = team->traces->len > 1 || team->streams ||
                            (team->kind == BLAME_RANKS && host->first_tally != NO_TALLY);
        if (!has_partners || !is_wanted(blame, team->kind))
            continue;
        struct count count = count_team(blame, host, team);
        g_autofree struct share *shares = share_out(&count, totals);
        for (unsigned i = 0; take && i < team->traces->len; i++)
            charge_member(&count, i, shares, take, closure);
        g_free(count.tallies);
    }
    leave_host(blame, host);
}

struct blame_totals blame_compute(const struct database *db, struct blame_request request,
                                  blame_charge_fn *take, void *closure)
{
    OWNED(blame) blame = blame_new(db, request);
    struct blame_totals totals = {0};
    for (uint32_t host = 0; host < blame->hosts->len; host++)
        blame_count_host(blame, host);
    for (uint32_t host = 0; host < blame->hosts->len; host++)
        blame_charge_host(blame, host, take, closure, &totals);
    return totals;
}

const char *blame_caveat(const struct database *db, uint64_t from_ns, uint64_t to_ns)
{
    enum { HOSTS_ASKED = 4 };
    if (!metric_with_role(db, METRIC_LATE_WAIT))
        return NULL;
    struct blame_request request = {from_ns, to_ns, BLAME_ENOUGH_SAMPLES,
                                    .kinds = 1 << BLAME_RANKS};
    OWNED(blame) blame = blame_new(db, request);
    struct blame_totals totals = {0};
    for (uint32_t i = 0, hosts = blame_host_count(blame), asked = MIN(hosts, HOSTS_ASKED);
         i < asked; i++)
        blame_charge_host(blame, (uint64_t)i * hosts / asked, NULL, NULL, &totals);
    if (totals.too_short > totals.waiting / 2)
        return "The waits are too short for samples of different hosts to tell who is late.";
    return blame_is_by_chance(totals)
               ? "The samples show no rank to be late more often than chance would."
               : NULL;
}
