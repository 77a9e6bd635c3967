#include "libcommon/analysis/findings/common/saving.h"

static const double FEWEST_IN_SAVING = 8, FEWEST_IN_ALL = 40; // samples
static const double NARROW_RANGE = 0.12;                      // of the wall time

// The longest that one thread was seen, in seconds.
static double longest_thread(const struct summary *summary)
{
    double longest = 0;
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        longest = MAX(longest, summary->threads->threads[p].total);
    return longest * summary->seconds_per_unit;
}

static double most_work(const struct summary *summary)
{
    double most = 0;
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        most = MAX(most, summary->threads->threads[p].by_activity[ACTIVITY_WORK]);
    return most * summary->seconds_per_unit;
}

bool saving_is_notable(const struct summary *summary, double seconds, double share)
{
    // Both comparisons are false where the number of samples is not known.
    bool may_be_chance = summary->extent.samples < FEWEST_IN_ALL ||
                         seconds < FEWEST_IN_SAVING * summary_sample_seconds(summary);
    return seconds > 0 && seconds >= share * longest_thread(summary) && !may_be_chance;
}

double saving_of_share(const struct summary *summary, double share)
{
    return share * longest_thread(summary);
}

static json_t *prediction_form(const char *of, double now, double least, double most)
{
    return json_pack("{s:s, s:o, s:o, s:o}", "of", of, "now_seconds", json_form_number(now),
                     "least_seconds", json_form_number(least), "most_seconds",
                     json_form_number(most));
}

json_t *saving_predict(const struct summary *summary, double seconds, bool of_whole_run)
{
    if (!of_whole_run)
        return json_null();
    double seen = longest_thread(summary), wall = fmax(summary->extent.wall_seconds, seen);
    if (seen < wall / 2) { // On shared cores even the time spent waiting says little.
        double work = most_work(summary);
        return prediction_form("work", work, work - seconds, work - seconds);
    }
    // Time off the CPU stays if it is I/O, and shrinks with the work if it is a wait for a core.
    return prediction_form("wall time", wall, wall * (1 - seconds / seen), wall - seconds);
}

void saving_word(const json_t *finding, const char *cure, GString *text)
{
    const json_t *prediction = json_object_get(json_object_get(finding, "evidence"), "prediction");
    double now = number_in(prediction, "now_seconds"),
           least = number_in(prediction, "least_seconds"),
           most = number_in(prediction, "most_seconds");
    if (!json_is_object(prediction)) {
        g_string_append_printf(text, "; %s, that rank would save about %s.", cure,
                               seconds_text(number_in(finding, "saving_seconds")).text);
        return;
    }
    g_string_append_printf(text, "; %s, about ", cure);
    if (most - least >= NARROW_RANGE * now)
        g_string_append_printf(text, "%s to ", seconds_text(least).text);
    g_string_append_printf(text, "%s%s instead of %s.", seconds_text(most).text,
                           g_str_equal(text_in(prediction, "of"), "work") ? " of work" : "",
                           seconds_text(now).text);
}
