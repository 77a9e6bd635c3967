// The efficiencies of the POP method, from each member's useful time and the longest time of any.
#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/parts/part.h"

static const double MUCH_BLOCKED = 0.2; // of the longest member's time

static bool write_efficiency(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    bool of_ranks = summary->teams->ranks.members->len > 1;
    const struct team *team = of_ranks ? &summary->teams->ranks : &summary->teams->threads;
    unsigned count = team->members->len;
    if (count < 2 || (!of_ranks && team->kind != TEAM_OPENMP))
        return true;
    double start_and_end =
        of_ranks ? cause_of_waiting(summary, ACTIVITY_MPI).start_and_end / count : 0;
    double mean = 0, most = 0, longest = 0, least_blocked = INFINITY;
    for (unsigned i = 0; i < count; i++) {
        const struct member *member = &g_array_index(team->members, struct member, i);
        double useful = member->work + member->other_work;
        double total = summary->threads->threads[member->profile].total - start_and_end;
        mean += useful / count;
        most = MAX(most, useful);
        longest = MAX(longest, MAX(useful, total * summary->seconds_per_unit));
        least_blocked = MIN(least_blocked, team_member_blocked_seconds(summary, member));
    }
    if (saving_is_notable(summary, most, 0))
        json_object_set_new(
            summary->json, "efficiency",
            json_pack("{s:s, s:o, s:o, s:o, s:b}", "among", of_ranks ? "ranks" : "threads",
                      "parallel", json_form_number(mean / longest), "load_balance",
                      json_form_number(mean / most), "communication",
                      json_form_number(most / longest), "of_cpu_time",
                      !summary->counts_blocked_time && least_blocked > MUCH_BLOCKED * longest));
    return true;
}

static void word(const json_t *document, GString *line)
{
    const json_t *efficiency = json_object_get(document, "efficiency");
    g_string_printf(line, "parallel %.0f%% = load balance %.0f%% x communication %.0f%%%s",
                    100 * number_in(efficiency, "parallel"),
                    100 * number_in(efficiency, "load_balance"),
                    100 * number_in(efficiency, "communication"),
                    flag_in(efficiency, "of_cpu_time") ? ", on CPU" : "");
}

const struct part efficiency_part = {
    .write = write_efficiency,
    .member = "efficiency",
    .title = "Efficiency",
    .word = word,
};
