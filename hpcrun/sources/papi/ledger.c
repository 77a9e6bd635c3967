#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/ledger.h"

#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum { WAITING_MAX = 128 };

// It passes to a new thread with the thread's state. Its times are the CPU time of all of those.
struct account {
    struct account *next;
    bool is_listed;
    int64_t read_ns; // for the division in progress

    struct plain_lock lock; // for the rest
    const struct papi_component *component;
    struct thread *thread;
    bool is_open;
    clockid_t clock;
    int64_t clock_offset_ns, closed_ns;
    int64_t divided_ns;                // up to which the counts are known
    double *last_values;               // see values_of
    double unsampled[EVENT_COUNT_MAX]; // counted since the last sample
    unsigned waiting_count;
    struct {
        double *values;
        int64_t ns;
    } waiting[WAITING_MAX]; // the samples since `divided_ns`
};

static int64_t time_of(const struct account *account)
{
    int64_t ns = account->is_open ? clock_read_ns(account->clock) + account->clock_offset_ns
                                  : account->closed_ns;
    return MAX(ns, account->divided_ns); // A thread that left by a raw exit has no clock.
}

// Only a node's own thread may look its values up, but any may add to them later.
static double *values_of(const struct account *account, uint32_t node)
{
    const struct papi_member *members = account->component->members;
    return profile_values(&account->thread->profile, node, members[0].metric,
                          members[account->component->count - 1].metric - members[0].metric + 1);
}

static void charge(struct account *account, double *values, double counts[static EVENT_COUNT_MAX])
{
    const struct papi_member *members = account->component->members;
    for (uint32_t i = 0; i < account->component->count; i++) {
        if (values)
            values[members[i].metric - members[0].metric] += counts[i];
        counts[i] = 0;
    }
}

// Two neighbours become one sample, where that moves the least time to another call path.
static void thin_out(struct account *account)
{
    unsigned best = 0;
    int64_t best_span_ns = INT64_MAX, start_ns = account->divided_ns;
    for (unsigned i = 0; i + 1 < WAITING_MAX; start_ns = account->waiting[i++].ns)
        if (account->waiting[i + 1].ns - start_ns < best_span_ns) {
            best = i;
            best_span_ns = account->waiting[i + 1].ns - start_ns;
        }
    memmove(&account->waiting[best], &account->waiting[best + 1],
            (--account->waiting_count - best) * sizeof *account->waiting);
}

static void add_sample(struct account *account, double *values)
{
    charge(account, values, account->unsampled);
    if (account->waiting_count == WAITING_MAX)
        thin_out(account);
    account->waiting[account->waiting_count].values = account->last_values = values;
    account->waiting[account->waiting_count++].ns = time_of(account);
}

void ledger_note_sample(struct account *account, uint32_t node)
{
    if (!plain_lock_try(&account->lock))
        return; // The next sample stands for this one too.
    add_sample(account, values_of(account, node));
    plain_lock_release(&account->lock);
}

bool ledger_open_account(struct ledger *ledger, struct thread *thread,
                         struct component_state *state)
{
    if (!state->account)
        state->account = arena_allocate(&thread->arena, sizeof *state->account);
    struct account *account = state->account;
    if (!account)
        return false;
    plain_lock_take(&ledger->lock);
    account->component = state->component;
    account->thread = thread;
    account->last_values = values_of(account, component_root_node(thread));
    pthread_getcpuclockid(pthread_self(), &account->clock);
    account->clock_offset_ns = account->closed_ns - clock_read_ns(account->clock);
    account->is_open = true;
    if (!account->is_listed) {
        account->is_listed = true;
        account->next = ledger->accounts;
        ledger->accounts = account;
    }
    plain_lock_release(&ledger->lock);
    return true;
}

void ledger_close_account(struct account *account)
{
    plain_lock_take(&account->lock);
    add_sample(account, account->last_values);
    account->closed_ns = account->waiting[account->waiting_count - 1].ns;
    account->is_open = false;
    plain_lock_release(&account->lock);
}

struct division {
    const double *counts;
    double given[EVENT_COUNT_MAX];
    int64_t total_ns, given_ns;
    double rounding; // from 0 to 1, at random, so that small counts favour no one
};

// Adds to `part` what the account's time up to `ns` is worth. Whole numbers stay whole.
static void give(struct division *division, struct account *account, int64_t ns,
                 double part[static EVENT_COUNT_MAX])
{
    division->given_ns += ns - account->divided_ns;
    account->divided_ns = ns;
    double fraction = (double)division->given_ns / (double)division->total_ns;
    for (uint32_t i = 0; i < account->component->count; i++) {
        double due = division->counts[i] * fraction;
        if (!account->component->members[i].is_real && fraction < 1)
            due = (double)(int64_t)(due + (due < 0 ? -division->rounding : division->rounding));
        part[i] += due - division->given[i];
        division->given[i] = due;
    }
}

// Returns whether the account has more to come.
static bool give_to_samples(struct division *division, struct account *account)
{
    plain_lock_take(&account->lock);
    unsigned done = 0;
    while (done < account->waiting_count) {
        int64_t ns = account->waiting[done].ns;
        give(division, account, MIN(ns, account->read_ns), account->unsampled);
        charge(account, account->waiting[done].values, account->unsampled);
        if (ns > account->read_ns)
            break;
        done++;
    }
    give(division, account, account->read_ns, account->unsampled);
    account->waiting_count -= done;
    memmove(account->waiting, account->waiting + done,
            account->waiting_count * sizeof *account->waiting);
    bool has_more = account->is_open || account->waiting_count;
    plain_lock_release(&account->lock);
    return has_more;
}

bool ledger_divide(struct ledger *ledger, const double counts[static EVENT_COUNT_MAX])
{
    struct division division = {.counts = counts};
    plain_lock_take(&ledger->lock);
    for (struct account *account = ledger->accounts; account; account = account->next) {
        plain_lock_take(&account->lock);
        account->read_ns = time_of(account);
        division.total_ns += account->read_ns - account->divided_ns;
        plain_lock_release(&account->lock);
    }
    division.rounding = (double)(hash_mix(0, clock_now_ns()) >> 48) * 0x1p-16;
    for (struct account **link = &ledger->accounts; division.total_ns && *link;) {
        struct account *account = *link;
        account->is_listed = give_to_samples(&division, account);
        if (account->is_listed)
            link = &account->next;
        else
            *link = account->next;
    }
    plain_lock_release(&ledger->lock);
    return division.total_ns;
}

void ledger_settle(struct ledger *ledger)
{
    plain_lock_take(&ledger->lock);
    for (struct account *account = ledger->accounts; account; account = account->next) {
        plain_lock_take(&account->lock);
        charge(account, account->last_values, account->unsampled);
        plain_lock_release(&account->lock);
    }
    plain_lock_release(&ledger->lock);
}

#endif
