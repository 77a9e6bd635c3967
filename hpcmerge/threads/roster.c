#include "hpcmerge/threads/roster.h"

#include "hpcmerge/common/order.h"

// A process with less than this share of the largest of its rank, such as a wrapper script, comes
// after the others. The program itself then keeps its own thread numbers.
enum { INCIDENTAL_RATIO = 100 };

struct member {
    struct surveyed_process process;
    uint64_t weight;
    bool incidental;
};

// Ranks ascend, and NO_RANK comes last.
static int compare_ranks(const struct surveyed_process *a, const struct surveyed_process *b)
{
    return COMPARE((uint32_t)a->facts.rank, (uint32_t)b->facts.rank);
}

// 0 for two files of one process.
static int compare_identities(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct surveyed_process *a = left, *b = right;
    return BY_FIELDS(compare_ranks(a, b), COMPARE(a->from_hpctoolkit, b->from_hpctoolkit),
                     COMPARE(a->folder, b->folder), COMPARE(a->host_id, b->host_id),
                     COMPARE(a->facts.pid, b->facts.pid),
                     strcmp(a->facts.program, b->facts.program), strcmp(a->facts.run, b->facts.run),
                     strcmp(a->facts.host, b->facts.host),
                     a->from_hpctoolkit ? 0 : COMPARE(a->file, b->file));
}

static void join(struct surveyed_process *joined, const struct surveyed_process *part)
{
    joined->file = MIN(joined->file, part->file);
    joined->traced |= part->traced;
    joined->facts.end_ns = MAX(joined->facts.end_ns, part->facts.end_ns);
    if (!joined->facts.start_ns ||
        (part->facts.start_ns && part->facts.start_ns < joined->facts.start_ns))
        joined->facts.start_ns = part->facts.start_ns;
}

// The result is grouped by rank.
static GArray *list_members(const struct survey *survey, uint32_t *member_of)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(struct member));
    g_autofree uint32_t *order = order_of(survey->processes, compare_identities, NULL);
    struct member *last = NULL;
    for (uint32_t i = 0; i < survey->processes->len; i++) {
        const struct surveyed_process *process = survey_process(survey, order[i]);
        if (last && compare_identities(&last->process, process, NULL) == 0)
            join(&last->process, process);
        else
            g_array_append_vals(members, &(struct member){.process = *process}, 1);
        member_of[order[i]] = members->len - 1;
        last = &g_array_index(members, struct member, members->len - 1);
    }
    for (uint32_t i = 0; i < survey->profiles->len; i++) {
        const struct surveyed_profile *profile = survey_profile(survey, i);
        g_array_index(members, struct member, member_of[profile->process]).weight +=
            MAX(profile->facts.samples, profile->value_count);
    }
    return members;
}

static void mark_incidental(struct member *members, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint64_t largest = 0;
        for (; end < count && !compare_ranks(&members[first].process, &members[end].process); end++)
            largest = MAX(largest, members[end].weight);
        for (uint32_t i = first; i < end; i++)
            members[i].incidental = members[i].weight <= largest / INCIDENTAL_RATIO;
    }
}

static int compare_members(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct member *a = left, *b = right;
    return BY_FIELDS(compare_ranks(&a->process, &b->process), COMPARE(a->incidental, b->incidental),
                     COMPARE(a->process.facts.start_ns, b->process.facts.start_ns),
                     COMPARE(a->process.facts.pid, b->process.facts.pid),
                     COMPARE(a->process.file, b->process.file));
}

struct profile_ordering {
    const struct survey *survey;
    const uint32_t *process_of;
};

// The profiles of one file were surveyed in their own order, so ties are the same in every merge.
static int compare_profiles(const void *left, const void *right, void *context)
{
    const struct surveyed_profile *a = left, *b = right;
    const struct profile_ordering *by = context;
    return BY_FIELDS(COMPARE(by->process_of[a->process], by->process_of[b->process]),
                     COMPARE(a->kind, b->kind), COMPARE(a->facts.device, b->facts.device),
                     COMPARE(a->facts.number, b->facts.number),
                     COMPARE(survey_process(by->survey, a->process)->file,
                             survey_process(by->survey, b->process)->file));
}

static int compare_launches(const void *left, const void *right)
{
    const struct run_launch *a = left, *b = right;
    return COMPARE(a->start_ns, b->start_ns) ?: strcmp(a->run, b->run);
}

static GArray *list_launches(const struct roster *roster)
{
    GArray *launches = g_array_new(FALSE, FALSE, sizeof(struct run_launch));
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal); // from 1
    for (uint32_t i = 0; i < roster->processes->len; i++) {
        const struct process_facts *process = &roster_process(roster, i)->facts;
        if (!g_hash_table_contains(numbers, process->run)) {
            struct run_launch first = {process->run, process->command,
                                       .start_ns = process->start_ns};
            g_array_append_val(launches, first);
            g_hash_table_insert(numbers, (char *)process->run, GUINT_TO_POINTER(launches->len));
        }
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, process->run));
        struct run_launch *launch = &g_array_index(launches, struct run_launch, number - 1);
        if (process->start_ns && (process->start_ns < launch->start_ns || !launch->start_ns))
            launch->start_ns = process->start_ns;
        launch->end_ns = MAX(launch->end_ns, process->end_ns);
        launch->process_count++;
    }
    g_array_sort(launches, compare_launches);
    return launches;
}

struct roster roster_of(const struct survey *survey)
{
    struct roster roster = {.processes = g_array_new(FALSE, FALSE, sizeof(struct surveyed_process)),
                            .process_of = g_new(uint32_t, survey->processes->len)};
    g_autoptr(GArray) members = list_members(survey, roster.process_of);
    mark_incidental((void *)members->data, members->len);
    g_autofree uint32_t *order = order_of(members, compare_members, NULL);
    g_autofree uint32_t *place = g_new(uint32_t, members->len);
    for (uint32_t i = 0; i < members->len; i++) {
        g_array_append_val(roster.processes,
                           g_array_index(members, struct member, order[i]).process);
        place[order[i]] = i;
    }
    for (uint32_t i = 0; i < survey->processes->len; i++)
        roster.process_of[i] = place[roster.process_of[i]];
    roster.order = order_of(survey->profiles, compare_profiles,
                            &(struct profile_ordering){survey, roster.process_of});
    roster.launches = list_launches(&roster);
    return roster;
}

void roster_clear(struct roster *roster)
{
    g_clear_pointer(&roster->processes, g_array_unref);
    g_clear_pointer(&roster->launches, g_array_unref);
    g_clear_pointer(&roster->process_of, g_free);
    g_clear_pointer(&roster->order, g_free);
}
