#include "libcommon/analysis/views/positions.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/run.h"
#include "libcommon/formats/database/trace.h"

enum {
    LONG_NS = 1000 * 1000 * 1000, // A shorter stay or silence is no sign of anything.
    // Going back, one record in so many of those passed is enough to tell when a stay began.
    PRECISION = 256,
    LAST_RECORDS = 8, // among which a thread's last sample is
};

struct finder {
    const struct query *query;
    const struct database *db;
    const uint8_t *origins, *waits;
    uint64_t cut_ns; // the last sign of life of the processes that did not exit, or 0
};

// One thread's.
struct stand {
    const struct db_trace *trace;
    uint64_t last, first; // the records of its last sample, and of the first that is known there
    uint64_t end_ns;
    struct thread_group position;
};

static bool has_exited(const struct process_facts *process)
{
    return process->end == END_EXIT || process->end == END_EXEC || process->end == END_UNKNOWN;
}

static uint64_t end_of(const struct process_facts *process)
{
    return (uint64_t)process->end_ns + process->clock_offset_ns;
}

static uint64_t find_cut(const struct database *db)
{
    uint64_t cut_ns = 0;
    for (size_t i = 0; db->run && i < db->run->process_count; i++)
        if (!has_exited(&db->run->processes[i]))
            cut_ns = MAX(cut_ns, end_of(&db->run->processes[i]));
    return cut_ns;
}

bool run_was_cut_short(const struct database *db)
{
    return find_cut(db) > 0;
}

static bool lies_in(const struct database *db, uint32_t context, uint32_t place)
{
    return context >= place && context < db->contexts[place].end;
}

// Moves `first` back to where the thread entered the place, and returns how long ago that was.
static uint64_t stay_ns(const struct database *db, struct stand *stand, uint32_t place)
{
    for (uint64_t at = stand->first; at > 0;) {
        at -= MIN(at, 1 + (stand->last - at) / PRECISION);
        uint32_t context = trace_context(db, stand->trace, at);
        if (context != ROOT_CONTEXT && !lies_in(db, context, place))
            break;
        stand->first = context != ROOT_CONTEXT ? at : stand->first;
    }
    return stand->end_ns - MIN(stand->end_ns, trace_time(stand->trace, stand->first));
}

static bool is_users(const struct finder *finder, uint32_t context)
{
    const struct db_context *at = &finder->db->contexts[context];
    return finder->waits[context] == WAIT_NONE &&
           finder->origins[at->function->index] == ORIGIN_USER;
}

// The user's last line on the way to the sample, and the call that it makes.
static void find_call(const struct finder *finder, uint32_t sample, struct thread_group *position)
{
    const struct db_context *contexts = finder->db->contexts;
    uint32_t call = ROOT_CONTEXT, wait = ROOT_CONTEXT, site = sample;
    while (context_is_frame(&contexts[contexts[site].frame]) && !is_users(finder, site)) {
        call = contexts[site].frame;
        wait = finder->waits[call] == finder->waits[sample] ? call : wait;
        site = contexts[call].parent;
    }
    position->wait = finder->waits[sample];
    position->state = position->wait == WAIT_NONE ? STATE_WORKING : STATE_WAITING;
    position->is_call = call != ROOT_CONTEXT;
    position->context = !position->is_call ? contexts[site].frame : position->wait ? wait : call;
    position->site = site;
}

static void move_to_frame_of(const struct finder *finder, struct stand *stand, uint32_t site)
{
    stand->position.is_call = false;
    stand->position.site = site;
    stand->position.context = finder->db->contexts[site].frame;
    stand->position.seconds = (double)stay_ns(finder->db, stand, stand->position.context) / 1e9;
}

static bool find_last_sample(const struct finder *finder, struct stand *stand)
{
    const struct query *query = finder->query;
    uint64_t count =
        query->windowed ? trace_count_until(stand->trace, query->to_ns) : stand->trace->length;
    if (query->windowed && count == stand->trace->length && query->to_ns < finder->db->trace_end_ns)
        return false;
    for (uint64_t back = 1; back <= MIN(count, LAST_RECORDS); back++) {
        stand->first = stand->last = count - back;
        if (finder->waits[trace_context(finder->db, stand->trace, stand->last)] != WAIT_IDLE)
            return true;
    }
    return false;
}

// False if the thread is not to be listed.
static bool find_stand(const struct finder *finder, struct stand *stand)
{
    const struct database *db = finder->db;
    const struct db_profile *profile = &db->profiles[stand->trace->profile];
    const struct process_facts *process = finder->query->windowed ? NULL : profile->process;
    if (profile->kind != PROFILE_THREAD || !query_covers(finder->query, stand->trace->profile) ||
        (process && (profile->facts->has_ended || process->end == END_EXEC)) ||
        !find_last_sample(finder, stand))
        return false;
    if (process && has_exited(process) && finder->cut_ns > end_of(process) + LONG_NS) {
        stand->position = (struct thread_group){
            STATE_EXITED, .seconds = (double)(finder->cut_ns - end_of(process)) / 1e9};
        return profile->rank != NO_RANK && profile->thread == 0;
    }
    stand->end_ns = finder->query->windowed ? finder->query->to_ns
                    : !process              ? trace_time(stand->trace, stand->trace->length - 1)
                    : process->end == END_UNRECORDED ? finder->cut_ns
                                                     : end_of(process);
    find_call(finder, trace_context(db, stand->trace, stand->last), &stand->position);
    uint64_t seen_ns = trace_time(stand->trace, MIN(stand->last + 1, stand->trace->length - 1));
    uint64_t silence_ns = stand->end_ns - MIN(stand->end_ns, seen_ns);
    uint64_t there_ns = stay_ns(db, stand, stand->position.context);
    stand->position.seconds = (double)there_ns / 1e9;
    if (stand->position.state == STATE_WORKING && silence_ns >= LONG_NS) {
        stand->position.state = STATE_UNSEEN;
        stand->position.seconds = (double)silence_ns / 1e9;
    }
    if (stand->position.state == STATE_WORKING && stand->position.is_call && there_ns < LONG_NS &&
        is_users(finder, stand->position.site) &&
        context_is_frame(&db->contexts[db->contexts[stand->position.site].frame]))
        move_to_frame_of(finder, stand, stand->position.site);
    return true;
}

// A thread that keeps others waiting may run in and out of small functions. It is shown in the one
// that it has not left since, unless that is its outermost.
static void widen(const struct finder *finder, struct stand *stand, double waited_seconds)
{
    const struct db_context *contexts = finder->db->contexts;
    struct stand wider = *stand;
    while (wider.position.seconds < waited_seconds / 2) {
        uint32_t site = contexts[wider.position.context].parent;
        if (!context_is_frame(&contexts[contexts[contexts[contexts[site].frame].parent].frame]))
            return;
        move_to_frame_of(finder, &wider, site);
    }
    *stand = wider;
}

static void clear_position(void *position)
{
    g_array_unref(((struct thread_group *)position)->profiles);
}

static int by_size(const void *left, const void *right)
{
    const struct thread_group *a = left, *b = right;
    return (a->profiles->len < b->profiles->len) - (a->profiles->len > b->profiles->len);
}

// A rank is known by its main thread, so those form groups of their own.
static GArray *group_stands(const struct database *db, const GArray *stands)
{
    GArray *positions = g_array_new(false, false, sizeof(struct thread_group));
    g_array_set_clear_func(positions, clear_position);
    AUTO(key_table_clear) struct key_table groups = {0};
    for (unsigned i = 0; i < stands->len; i++) {
        const struct stand *stand = &g_array_index(stands, struct stand, i);
        const struct db_profile *profile = &db->profiles[stand->trace->profile];
        unsigned role = profile->rank == NO_RANK ? 0 : 1 + (profile->thread == 0);
        uint32_t number = key_table_add(
            &groups, (struct key){role, stand->position.state, stand->position.context});
        if (number == positions->len) {
            struct thread_group first = stand->position;
            first.profiles = g_array_new(false, false, sizeof(uint32_t));
            g_array_append_val(positions, first);
        }
        struct thread_group *group = &g_array_index(positions, struct thread_group, number);
        group->seconds = MIN(group->seconds, stand->position.seconds);
        g_array_append_val(group->profiles, stand->trace->profile);
    }
    g_array_sort(positions, by_size);
    return positions;
}

GArray *positions_find(const struct query *query)
{
    const struct database *db = query->db;
    const uint8_t *origins = origin_classify(db);
    g_autofree uint8_t *waits = waits_classify(db, origins);
    struct finder finder = {query, db, origins, waits, find_cut(db)};
    g_autoptr(GArray) stands = g_array_new(false, false, sizeof(struct stand));
    double waited_seconds = 0;
    for (uint32_t i = 0; i < db->trace_count; i++) {
        struct stand stand = {.trace = &db->traces[i]};
        if (!find_stand(&finder, &stand))
            continue;
        g_array_append_val(stands, stand);
        if (stand.position.wait == WAIT_MPI || stand.position.wait == WAIT_OPENMP)
            waited_seconds = MAX(waited_seconds, stand.position.seconds);
    }
    for (unsigned i = 0; waited_seconds * 1e9 >= LONG_NS && i < stands->len; i++)
        if (g_array_index(stands, struct stand, i).position.state == STATE_WORKING)
            widen(&finder, &g_array_index(stands, struct stand, i), waited_seconds);
    return group_stands(db, stands);
}

double position_earlier_stay(const struct database *db, const struct thread_group *position)
{
    const struct db_trace *trace = db->traces;
    while (trace->profile != g_array_index(position->profiles, uint32_t, 0))
        trace++;
    uint64_t longest_ns = 0, entered_ns = 0;
    for (uint64_t at = 0; at < trace->length; at++) {
        uint32_t context = trace_context(db, trace, at);
        uint64_t time_ns = trace_time(trace, at);
        if (lies_in(db, context, position->context)) {
            entered_ns = entered_ns ?: time_ns;
        } else if (entered_ns && context != ROOT_CONTEXT && at + 1 < trace->length) {
            longest_ns = MAX(longest_ns, time_ns - entered_ns);
            entered_ns = 0;
        }
    }
    return (double)longest_ns / 1e9;
}

static bool was_lately_in(const struct database *db, const struct db_trace *trace,
                          const struct thread_group *position)
{
    double since_ns = (double)trace_time(trace, trace->length - 1) - 1e9 * position->seconds / 2;
    for (uint64_t at = trace->length; at-- > 0 && (double)trace_time(trace, at) >= since_ns;)
        if (lies_in(db, trace_context(db, trace, at), position->context))
            return true;
    return false;
}

bool position_has_all_ranks(const struct database *db, const GArray *positions,
                            const struct thread_group *position)
{
    g_autofree const struct thread_group **group_of =
        g_new0(const struct thread_group *, db->profile_count);
    for (unsigned i = 0; i < positions->len; i++) {
        const struct thread_group *group = &g_array_index(positions, struct thread_group, i);
        for (unsigned member = 0; member < group->profiles->len; member++)
            group_of[g_array_index(group->profiles, uint32_t, member)] = group;
    }
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    for (const struct db_trace *trace = db->traces; trace < db->traces + db->trace_count; trace++) {
        const struct thread_group *group = group_of[trace->profile];
        int32_t rank = db->profiles[trace->profile].rank;
        if (!group || rank == NO_RANK || g_hash_table_contains(present, GINT_TO_POINTER(rank)))
            continue;
        g_hash_table_add(ranks, GINT_TO_POINTER(rank));
        if (group->context == position->context ||
            (group->state == STATE_WORKING && was_lately_in(db, trace, position)))
            g_hash_table_add(present, GINT_TO_POINTER(rank));
    }
    return g_hash_table_size(present) == g_hash_table_size(ranks);
}

static void add_numbers(GString *text, const char *noun, GArray *numbers)
{
    g_autofree char *list = number_ranges(numbers);
    if (list)
        g_string_append_printf(text, "%s%s%s %s", text->len ? " " : "", noun,
                               strpbrk(list, ",-") ? "s" : "", list);
}

char *position_members(const struct database *db, const struct thread_group *position)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int32_t));
    g_autoptr(GArray) threads = g_array_new(false, false, sizeof(int32_t));
    for (unsigned i = 0; i < position->profiles->len; i++) {
        const struct db_profile *profile =
            &db->profiles[g_array_index(position->profiles, uint32_t, i)];
        if (profile->rank != NO_RANK)
            g_array_append_val(ranks, profile->rank);
        if (profile->rank == NO_RANK || profile->thread > 0)
            g_array_append_val(threads, profile->thread);
    }
    GString *text = g_string_new(NULL);
    add_numbers(text, "rank", ranks);
    add_numbers(text, "thread", threads);
    return g_string_free(text, false);
}

char *position_place(const struct database *db, const struct thread_group *position)
{
    const struct db_context *site = &db->contexts[position->site];
    if (position->state == STATE_EXITED)
        return g_strdup("");
    g_autofree char *name = name_brief(db->contexts[position->context].function->name);
    return site->file && site->line
               ? g_strdup_printf("%s (%s:%u)", name, site->file->name, site->line)
               : g_steal_pointer(&name);
}

const char *thread_state_name(enum thread_state state)
{
    static const char *const names[] = {"working", "waiting", "not running", "exited"};
    return names[state];
}
