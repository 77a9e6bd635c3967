// A thread spends much of the run in calls on one file, or on the files of one pattern.
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/files.h"

static const double MUCH_OF_THE_RUN = 0.25, LEAST_SECONDS = 0.1;
static const double FAST_BYTES_PER_SECOND = 1 << 30, SMALL_CALL_BYTES = 4096;

enum { MOST_FINDINGS = 3 };

static const char *const call_names[FILE_CALL_COUNT] = {"read", "write", "open",  "close",
                                                        "stat", "seek",  "fsync", "other call"};

// The longest that one thread spent on the group. Marks the threads that used it.
static double longest_seconds(const struct summary *summary, const struct file_group *group,
                              bool *profiles)
{
    double longest = 0, seconds = 0;
    for (unsigned i = 0; i < group->values->len; i++) {
        const struct keyed_value *value = group->values->pdata[i];
        // Nobody waits for a thread that logs in the background.
        if (summary->seconds_per_unit > 0 && !summary->threads->threads[value->profile].is_active)
            continue;
        seconds = (profiles[value->profile] ? seconds : 0) + keyed_seconds(value);
        profiles[value->profile] = true;
        longest = MAX(longest, seconds);
    }
    return longest;
}

// True if it is slow.
static bool check_group(const struct summary *summary, struct findings *findings,
                        const struct file_group *group, double least_seconds)
{
    g_autofree bool *profiles = g_new0(bool, summary->db->profile_count);
    double seconds = longest_seconds(summary, group, profiles);
    if (seconds < least_seconds)
        return false;
    enum file_call slowest = 0;
    for (enum file_call call = 0; call < FILE_CALL_COUNT; call++)
        slowest = group->by_call[call].seconds > group->by_call[slowest].seconds ? call : slowest;
    struct call_sums calls = group->by_call[slowest];
    json_t *evidence = json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "seconds", json_form_number(seconds), "percent",
        json_form_number(MIN(100 * seconds / summary->extent.wall_seconds, 100)), "files",
        json_form_number(group->file_count ? (double)group->file_count : NAN), "call",
        call_names[slowest], "calls", json_form_number(calls.count), "call_bytes",
        json_form_number(calls.bytes), "call_seconds", json_form_number(calls.seconds));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = seconds,
                                            .context = file_group_place(summary->costs, group),
                                            .profiles = profiles,
                                            .item = group->name});
    return true;
}

static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    if (!metric_with_role(summary->db, METRIC_IO_TIME) || summary->query->windowed ||
        !(summary->extent.wall_seconds > 0))
        return true;
    OWNED(files) files = files_compute(summary->costs, err);
    if (!files)
        return false;
    double least_seconds = MAX(MUCH_OF_THE_RUN * summary->extent.wall_seconds, LEAST_SECONDS);
    for (unsigned i = 0, found = 0; i < files->groups->len && found < MOST_FINDINGS; i++) {
        const struct file_group *group = &g_array_index(files->groups, struct file_group, i);
        if (group->all.seconds < least_seconds)
            break;
        if (file_group_is_stored(group) &&
            group->all.bytes < FAST_BYTES_PER_SECOND * group->all.seconds)
            found += check_group(summary, findings, group, least_seconds);
    }
    return true;
}

static const char *remedy_of(const char *call, double bytes_each)
{
    if (g_str_equal(call, call_names[FILE_SYNC]))
        return "Sync less often.";
    if (!g_str_equal(call, call_names[FILE_READ]) && !g_str_equal(call, call_names[FILE_WRITE]))
        return "Keep files open, and use fewer of them.";
    return bytes_each < SMALL_CALL_BYTES
               ? "Move more bytes in each call: use a buffer, and flush it less often."
               : "Move less data, or use a faster file system.";
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence"),
                 *place = json_object_get(finding, "place");
    const char *call = text_in(evidence, "call");
    double calls = number_in(evidence, "calls"), bytes = number_in(evidence, "call_bytes");
    g_string_assign(wording->text, text_in(place, "item"));
    if (number_in(evidence, "files") > 1)
        g_string_append_printf(wording->text, " (%.0f files)", number_in(evidence, "files"));
    g_string_append_printf(wording->text, " takes %s, %.0f%% of the run, above all in %.0f %s%s",
                           seconds_text(number_in(evidence, "seconds")).text,
                           number_in(evidence, "percent"), calls, call, calls == 1 ? "" : "s");
    if (bytes > 0)
        g_string_append_printf(
            wording->text, " of %s at %s/s", quantity_brief(UNIT_BYTES, round(bytes / calls)).text,
            quantity_brief(UNIT_BYTES, bytes / number_in(evidence, "call_seconds")).text);
    g_autofree char *caller = place_text(place);
    g_string_append_printf(wording->text, "%s%s.", *caller ? ", mostly from " : "", caller);
    wording->remedy = remedy_of(call, bytes / calls);
}

const struct finding_kind slow_file_finding = {
    .name = "slow file",
    .view = "io",
    .detect = detect,
    .word = word,
};
