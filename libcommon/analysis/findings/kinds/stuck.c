// The run was killed or is still going, and for a long time ranks or threads have not moved.
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/positions.h"

enum { MAX_GROUPS = 4, MEMBERS_WIDTH = 30 };
// A wait is long from this share of the run on, within these seconds.
static const double LONG_SHARE = 0.05, LONG_MIN_SECONDS = 1, LONG_MAX_SECONDS = 60;

static bool has_stopped(const struct summary *summary, const struct thread_group *position)
{
    double least =
        fmin(fmax(LONG_SHARE * summary->extent.wall_seconds, LONG_MIN_SECONDS), LONG_MAX_SECONDS);
    return position->state != STATE_WORKING && position->seconds >= least &&
           (position->state != STATE_WAITING ||
            position->seconds > 2 * position_earlier_stay(summary->db, position));
}

// Ranks that are all in one collective or exchange only repeat it too often to be seen elsewhere.
static bool can_block_all(const char *call)
{
    static const char *const calls[] = {"mpi_recv",  "mpi_send", "mpi_ssend",
                                        "mpi_probe", "mpi_wait", NULL};
    g_autofree char *name = g_ascii_strdown(call, -1);
    for (char *end = name + strlen(name); end > name && end[-1] == '_';)
        *--end = '\0';
    return g_strv_contains(calls, name) || g_str_has_prefix(name, "mpi_recv_f08");
}

// One rank that stands in MPI is enough. Without ranks no thread may move, since idle ones are
// usual.
static const struct thread_group *find_stuck(const struct summary *summary, const GArray *positions)
{
    const struct thread_group *all = (const struct thread_group *)positions->data, *stopped = NULL;
    unsigned threads = 0;
    bool some_move = false, some_are_locked = false;
    for (const struct thread_group *position = all; position < all + positions->len; position++) {
        bool stands = has_stopped(summary, position);
        if (stands && position->wait == WAIT_MPI &&
            (can_block_all(summary->db->contexts[position->context].function->name) ||
             !position_has_all_ranks(summary->db, positions, position)))
            return position;
        stopped = stopped ?: position;
        some_move |= !stands || position->wait == WAIT_MPI;
        some_are_locked |= position->wait != WAIT_INPUT && position->wait != WAIT_POLL &&
                           position->wait != WAIT_CHILD && position->state != STATE_EXITED;
        threads += position->profiles->len;
    }
    return threads > 1 && !some_move && some_are_locked ? stopped : NULL;
}

static json_t *group_form(const struct database *db, const struct thread_group *position)
{
    g_autofree char *members = position_members(db, position),
                    *place = position_place(db, position);
    return json_pack("{s:o, s:i, s:s, s:o, s:o}", "who", json_form_text(members), "threads",
                     (int)position->profiles->len, "state", thread_state_name(position->state),
                     "in", json_form_text(place), "seconds", json_form_number(position->seconds));
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const struct database *db = summary->db;
    // A run that ends normally may leave a daemon behind.
    const char *ended = text_in(json_object_get(summary->json, "run"), "ended");
    if (summary->query->windowed || summary->extent.runs > 1 || !run_was_cut_short(db) ||
        g_str_equal(ended, "normally"))
        return true;
    g_autoptr(GArray) positions = positions_find(summary->query);
    const struct thread_group *stuck = find_stuck(summary, positions);
    if (!stuck)
        return true;
    // The largest group, and the smallest, among which the cause usually is.
    json_t *groups = json_array();
    const struct thread_group *shown = NULL;
    for (unsigned i = 0; i < positions->len; i++) {
        if (i > 0 && i + MAX_GROUPS <= positions->len)
            continue;
        shown = &g_array_index(positions, struct thread_group, i);
        json_array_append_new(groups, group_form(db, shown));
    }
    g_autofree bool *profiles = g_new0(bool, db->profile_count);
    for (unsigned i = 0; shown && i < shown->profiles->len; i++)
        profiles[g_array_index(shown->profiles, uint32_t, i)] = true;
    findings_add(
        findings,
        (struct finding){.evidence = json_pack("{s:o, s:i}", "groups", groups, "more_groups",
                                               (int)(positions->len - json_array_size(groups))),
                         .saving_seconds = stuck->seconds,
                         .explains = stuck->wait == WAIT_MPI    ? ACTIVITY_MPI
                                     : stuck->wait == WAIT_LOCK ? ACTIVITY_OMP_LOCK
                                                                : ACTIVITY_OMP_BARRIER,
                         .context = shown ? shown->site : ROOT_CONTEXT,
                         .profiles = profiles});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence"),
                 *groups = json_object_get(evidence, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const char *state = text_in(group, "state");
        struct quantity time = quantity_duration(number_in(group, "seconds"));
        g_autofree char *who =
            list_cut(text_in(group, "who"), MEMBERS_WIDTH, (unsigned)number_in(group, "threads"));
        g_string_append_printf(wording->text, "%s%s ", i ? "; " : "", who);
        if (g_str_equal(state, thread_state_name(STATE_EXITED)))
            g_string_append_printf(wording->text, "exited %s before", time.text);
        else if (g_str_equal(state, thread_state_name(STATE_UNSEEN)))
            g_string_append_printf(wording->text, "not running for %s, last seen in %s", time.text,
                                   text_in(group, "in"));
        else
            g_string_append_printf(wording->text, "in %s for %s", text_in(group, "in"), time.text);
    }
    if (number_in(evidence, "more_groups") > 0)
        g_string_append_printf(wording->text, "; others in %.0f more places",
                               number_in(evidence, "more_groups"));
    g_string_append_c(wording->text, '.');
}

const struct finding_kind stuck_finding = {
    .name = "stuck",
    .view = "stacks",
    .remedy = "Start from the smallest group: the others usually wait for it.",
    .comes_first = true,
    .detect = detect,
    .word = word,
};
