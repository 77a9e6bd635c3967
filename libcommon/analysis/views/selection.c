#include "libcommon/analysis/views/selection.h"

#include <math.h>
#include <string.h>

enum { MAX_RANGES = 4096 };

struct range {
    int64_t first, last;
};

static bool parse_number(const char *text, int64_t *number)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    return g_ascii_string_to_signed(bare, 10, 0, INT32_MAX, number, NULL);
}

static bool parse_ranges(const char *text, GArray *ranges)
{
    g_auto(GStrv) items = g_strsplit(text, ",", MAX_RANGES);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        struct range range;
        if (!ends[0] || !parse_number(ends[0], &range.first) ||
            !parse_number(ends[1] ? ends[1] : ends[0], &range.last) || range.last < range.first)
            return false;
        g_array_append_val(ranges, range);
    }
    return ranges->len > 0;
}

// Keeps the profiles whose number is in the list. Every item of the list must choose some.
static bool narrow(struct query *query, const char *what, const char *list, const int32_t *numbers,
                   struct error *err)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(struct range));
    if (!parse_ranges(list, ranges))
        return error_set(err,
                         "%ss are chosen by a list such as 0,4-7 of up to %d items, not '%.200s'",
                         what, MAX_RANGES, list);
    uint32_t count = query->db->profile_count;
    g_autofree bool *kept = g_new0(bool, count);
    for (unsigned r = 0; r < ranges->len; r++) {
        struct range range = g_array_index(ranges, struct range, r), present = {INT32_MAX, 0};
        bool found = false;
        for (uint32_t i = 0; i < count; i++) {
            if (!query->selected[i] || numbers[i] < 0)
                continue;
            present = (struct range){MIN(present.first, numbers[i]), MAX(present.last, numbers[i])};
            if (range.first <= numbers[i] && numbers[i] <= range.last)
                found = kept[i] = true;
        }
        if (!found)
            return error_set(err, "there is no %s %d; the %ss measured lie from %d to %d", what,
                             (int)range.first, what, (int)MIN(present.first, present.last),
                             (int)present.last);
    }
    g_free(query->selected);
    query->selected = g_steal_pointer(&kept);
    return true;
}

bool selection_parse_profiles(struct query *query, const char *ranks, const char *threads,
                              struct error *err)
{
    const struct database *db = query->db;
    query->selected = g_new(bool, db->profile_count);
    bool has_ranks = false;
    for (uint32_t i = 0; i < db->profile_count; i++) {
        query->selected[i] = true;
        has_ranks |= db->profiles[i].rank != NO_RANK;
    }

    g_autofree int32_t *numbers = g_new(int32_t, db->profile_count);
    for (uint32_t i = 0; i < db->profile_count; i++)
        numbers[i] = has_ranks ? db->profiles[i].rank : 0;
    if (ranks && !narrow(query, "rank", ranks, numbers, err))
        return false;
    for (uint32_t i = 0; i < db->profile_count; i++)
        numbers[i] = db->profiles[i].thread;
    if (threads && !narrow(query, "thread", threads, numbers, err))
        return false;

    for (uint32_t i = 0; i < db->profile_count; i++)
        query->selected_count += query->selected[i];
    return true;
}

// Leaves `seconds` as it is for an empty text. A negative time counts back from `length`.
static bool parse_seconds(char *text, double length, double *seconds)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"min", 60}, {"h", 3600}};
    if (!*g_strstrip(text))
        return true;
    char *end;
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    for (size_t i = 0; end != text && !isnan(number) && i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(g_strchug(end), units[i].suffix)) {
            *seconds = MAX(number * units[i].seconds + (number < 0 ? length : 0), 0);
            return true;
        }
    }
    return false;
}

bool selection_parse_window(struct query *query, const char *text, struct error *err)
{
    const struct database *db = query->db;
    query->from_ns = db->trace_start_ns;
    query->to_ns = db->trace_end_ns;
    if (!text)
        return true;

    double length = (double)(db->trace_end_ns - db->trace_start_ns) / 1e9, from = 0,
           to = G_MAXDOUBLE;
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    if (g_strv_length(ends) != 2 || !parse_seconds(ends[0], length, &from) ||
        !parse_seconds(ends[1], length, &to))
        return error_set(
            err, "a time window is FROM:TO in seconds, such as 1.5:3, 10: or -5:, not '%.200s'",
            text);
    if (!database_has_traces(db, err))
        return error_add_context(err, "a time window needs traces");
    if (from >= to)
        return error_set(err, "the window from %g s to %g s is empty; the traces last %.3f s", from,
                         to, length);
    if (from >= length)
        return error_set(err, "the window starts at %g s, and the traces end at %.3f s", from,
                         length);
    query->windowed = true;
    query->from_ns = db->trace_start_ns + (uint64_t)(from * 1e9);
    if (to < length)
        query->to_ns = db->trace_start_ns + (uint64_t)(to * 1e9);
    return true;
}
