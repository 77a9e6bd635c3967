// Threads wait long for locks, and PTHREAD_WAIT has seen who held them.
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/locks.h"

static const double MUCH_WAITING = 0.2; // of the time of the threads that work or use those locks
static const double LEAST_SECONDS = 0.05;
static const double MOST = 0.5;
static const double LARGE_PART = 0.25; // of all waiting

static void mark_profiles(const GPtrArray *values, bool *profiles)
{
    for (unsigned i = 0; i < values->len; i++)
        profiles[((const struct keyed_value *)values->pdata[i])->profile] = true;
}

static void check_lock(const struct summary *summary, struct findings *findings,
                       const struct locks *locks, const struct lock_waits *lock)
{
    const struct database *db = summary->db;
    g_autofree bool *waiters = g_new0(bool, db->profile_count);
    g_autofree bool *holders = g_new0(bool, db->profile_count);
    mark_profiles(lock->waiters, waiters);
    mark_profiles(lock->holders, holders);
    double life = 0, threads = 0;
    for (uint32_t p = 0; p < db->profile_count; p++) {
        if (waiters[p] || (holders[p] && query_covers(summary->query, p)) ||
            summary->threads->threads[p].is_active) {
            life += (double)db->profiles[p].facts->wall_ns / 1e9;
            threads++;
        }
    }
    bool is_elsewhere = lock_is_mostly_held_elsewhere(lock);
    // A lock that was never released is a hang, which is not cured as contention is.
    if (locks->all.seconds < MAX(MUCH_WAITING * life, LEAST_SECONDS) ||
        (is_elsewhere ? lock->is_awaited : lock->caused_seconds < MOST * lock->seconds))
        return;
    json_t *evidence =
        json_pack("{s:o, s:o, s:o, s:i, s:b, s:o}", "seconds", json_form_number(lock->seconds),
                  "percent", json_form_number(MIN(100 * lock->seconds / life, 100)), "waits",
                  json_form_number(lock->count), "locks", lock->name ? 1 : (int)locks->each->len,
                  "other_process", is_elsewhere, "waiter",
                  place_form(summary, keyed_slowest_place(summary->costs, lock->waiters), waiters));
    findings_add(findings,
                 (struct finding){
                     .evidence = evidence,
                     .saving_seconds = MIN(lock->seconds / threads, summary->extent.wall_seconds),
                     .explains = ACTIVITY_OMP_LOCK,
                     .context = keyed_slowest_place(summary->costs,
                                                    is_elsewhere ? lock->waiters : lock->holders),
                     .profiles = is_elsewhere ? waiters : holders,
                     .item = lock->name});
}

// A few locks that have most of the waiting get a finding each, and many small ones share one.
static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    const struct database *db = summary->db;
    if (!metric_with_role(db, METRIC_LOCK_WAIT) || !db->run || summary->query->windowed)
        return true;
    OWNED(locks) locks = locks_compute(summary->costs, err);
    if (!locks || locks->each->len == 0)
        return locks;
    const struct lock_waits *each = (const struct lock_waits *)locks->each->data;
    unsigned large = 0;
    double seconds = 0;
    while (large < locks->each->len && each[large].seconds >= LARGE_PART * locks->all.seconds)
        seconds += each[large++].seconds;
    if (seconds < MOST * locks->all.seconds)
        check_lock(summary, findings, locks, &locks->all);
    else
        for (unsigned i = 0; i < large; i++)
            check_lock(summary, findings, locks, &each[i]);
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence"),
                 *place = json_object_get(finding, "place");
    g_autofree char *holder = json_is_true(json_object_get(evidence, "other_process"))
                                  ? g_strdup("another process")
                                  : place_text(place),
                    *waiter = place_text(json_object_get(evidence, "waiter"));
    g_autofree char *lock = *text_in(place, "item")
                                ? g_strdup(text_in(place, "item"))
                                : g_strdup_printf("%.0f locks", number_in(evidence, "locks"));
    g_string_printf(wording->text,
                    "%s holds %s while other threads wait for %s, %.0f%% of the threads' time",
                    holder, lock, seconds_text(number_in(evidence, "seconds")).text,
                    number_in(evidence, "percent"));
    if (*waiter && !g_str_equal(waiter, holder))
        g_string_append_printf(wording->text, ", above all in %s", waiter);
    g_string_append_c(wording->text, '.');
}

const struct finding_kind lock_contention_finding = {
    .name = "contention",
    .view = "locks",
    .remedy = "Do less while holding the lock, or split it into several.",
    .detect = detect,
    .word = word,
};
