// Much time goes to MPI although no rank is late: to the number of messages, or to their bytes.
#include "libcommon/analysis/views/messages.h"

#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/names.h"

static const double MUCH_TIME = 0.2; // of the ranks'
static const double SMALL_BYTES = 2048, LARGE_BYTES = 32 * 1024;

struct network {
    double latency, bytes_per_second;
};

// No network is faster than the first. What takes longer than on the second is a wait.
static const struct network FASTEST = {1e-6, 5e9}, SLOWEST = {50e-6, 50e6};

static double time_on(const struct network *network, const struct message_line *line)
{
    return line->messages * network->latency + line->bytes / network->bytes_per_second;
}

static bool calls_any(const struct message_line *line, const char *const *prefixes)
{
    for (unsigned i = 0; i < line->names->len; i++)
        if (name_has_any_prefix(line->names->pdata[i], prefixes))
            return true;
    return false;
}

static bool completes_others(const struct message_line *line)
{
    static const char *const prefixes[] = {"MPI_Wait", "MPI_Test", "MPI_Win_", NULL};
    return line->calls && !line->messages && calls_any(line, prefixes);
}

static bool returns_early(const struct message_line *line)
{
    static const char *const prefixes[] = {"MPI_I",     "MPI_Start",   "MPI_Put",  "MPI_Get",
                                           "MPI_Acc",   "MPI_Rput",    "MPI_Rget", "MPI_Racc",
                                           "MPI_Fetch", "MPI_Compare", NULL};
    return calls_any(line, prefixes);
}

// Leaves in `seconds` what each line's messages cost. A nonblocking call's are paid for where they
// are completed, and those lines' time is shared out by number and size.
static void charge_messages(GArray *array)
{
    struct message_line *lines = (struct message_line *)array->data;
    double completing = 0, weight = 0;
    for (struct message_line *line = lines; line < lines + array->len; line++) {
        line->seconds -= isnan(line->late_seconds) ? 0 : line->late_seconds;
        completing += completes_others(line) ? line->seconds : 0;
        weight += returns_early(line) ? time_on(&FASTEST, line) : 0;
    }
    for (struct message_line *line = lines; line < lines + array->len; line++)
        if (line->messages && returns_early(line))
            line->seconds += completing * time_on(&FASTEST, line) / weight;
}

static bool is_small(const struct message_line *line)
{
    return line->bytes <= SMALL_BYTES * line->messages;
}

static bool is_large(const struct message_line *line)
{
    return line->bytes >= LARGE_BYTES * line->messages;
}

// Of the two lines of an exchange, a reader can do more about the sender's.
static double prominence(const struct message_line *line)
{
    return line->seconds * (line->sent ? 4 : 1);
}

// An exchange counts each message at both of its ends, and a reader expects it once.
static double distinct_share(const struct message_line *line)
{
    static const char *const prefixes[] = {"MPI_Sendrecv", "MPI_Isendrecv", NULL};
    if (!calls_any(line, prefixes))
        return 1;
    return line->bytes ? MAX(line->sent, line->received) / line->bytes : 0.5;
}

static bool detect(const struct summary *summary, struct findings *findings,
                   bool (*is_meant)(const struct message_line *), struct error *err)
{
    const struct team *team = &summary->teams->ranks;
    if (!messages_were_counted(summary->db) || !teams_are_comparable(summary) ||
        summary->query->windowed || team->members->len < 2 ||
        (findings_explain(findings, ACTIVITY_MPI) &&
         !metric_with_role(summary->db, METRIC_LATE_WAIT)))
        return true;
    g_autoptr(GArray) lines = message_lines_of(summary->query, err);
    if (!lines)
        return false;
    charge_messages(lines);
    double seconds = 0, bytes = 0, least = 0, all = 0, absent = 0;
    const struct message_line *named = NULL;
    for (unsigned i = 0; i < lines->len; i++) {
        const struct message_line *line = &g_array_index(lines, struct message_line, i);
        if (!line->messages || !is_meant(line) || !(line->seconds <= time_on(&SLOWEST, line)))
            continue;
        seconds += line->seconds;
        bytes += line->bytes;
        least += MIN(line->seconds, time_on(&FASTEST, line));
        if (!named || prominence(line) > prominence(named))
            named = line;
    }
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct member *member = &g_array_index(team->members, struct member, i);
        all += summary->threads->threads[member->profile].total * summary->seconds_per_unit;
        absent += team_member_blocked_seconds(summary, member);
    }
    // Ranks may only have spun for one that was off the CPU.
    double certain = MAX(seconds - absent, least);
    if (!named || certain < MUCH_TIME * all || !saving_is_notable(summary, certain, 0))
        return true;
    json_t *evidence =
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "call", json_form_text(named->names->pdata[0]),
                  "messages", json_form_number(round(distinct_share(named) * named->messages)),
                  "bytes", json_form_number(round(distinct_share(named) * named->bytes)),
                  "mean_bytes", json_form_number(named->bytes / named->messages),
                  "bytes_per_second", json_form_number(bytes / seconds), "percent",
                  json_form_number(100 * MIN(seconds / all, 1)));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = certain / team->members->len,
                                            .explains = ACTIVITY_MPI,
                                            .context = named->site});
    return true;
}

static bool detect_small(const struct summary *summary, struct findings *findings,
                         struct error *err)
{
    return detect(summary, findings, is_small, err);
}

static bool detect_transfer(const struct summary *summary, struct findings *findings,
                            struct error *err)
{
    return detect(summary, findings, is_large, err);
}

static const json_t *word_call(const json_t *finding, GString *text)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *place = place_text(json_object_get(finding, "place"));
    g_string_printf(text, "%s in %s moves ", text_in(evidence, "call"), place);
    return evidence;
}

static struct quantity bytes_text(const json_t *evidence, const char *key)
{
    return quantity_brief(UNIT_BYTES, round(number_in(evidence, key)));
}

static void word_small(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = word_call(finding, wording->text);
    g_string_append_printf(wording->text,
                           "%s messages of %s, and messages this small take %.0f%% of the time.",
                           quantity_brief(UNIT_COUNT, number_in(evidence, "messages")).text,
                           bytes_text(evidence, "mean_bytes").text, number_in(evidence, "percent"));
}

static void word_transfer(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = word_call(finding, wording->text);
    g_string_append_printf(
        wording->text,
        "%s in messages of %s. Large messages take %.0f%% of the time, at %s/s for each rank.",
        bytes_text(evidence, "bytes").text, bytes_text(evidence, "mean_bytes").text,
        number_in(evidence, "percent"), bytes_text(evidence, "bytes_per_second").text);
}

const struct finding_kind small_messages_finding = {
    .name = "small messages",
    .view = "messages",
    .remedy = "Pack them into fewer, larger messages.",
    .detect = detect_small,
    .word = word_small,
};

const struct finding_kind transfer_finding = {
    .name = "transfer",
    .view = "messages",
    .remedy = "Send less, overlap the transfer with work, or put those ranks on one node.",
    .detect = detect_transfer,
    .word = word_transfer,
};
