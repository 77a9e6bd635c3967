#include "hpctraceserver/protocol/roster.h"

struct line_id *roster_new(const struct served *served)
{
    const struct timeline *timeline = served->timeline;
    struct line_id *roster = g_new(struct line_id, timeline->line_count);
    bool has_ranks = false, has_threads = false;
    for (uint32_t i = 0; i < timeline->line_count; i++) {
        const struct db_profile *profile = &served->db->profiles[timeline->lines[i].profile];
        int32_t process = MAX(profile->rank, 0), thread = profile->thread;
        if (thread == NO_THREAD) // A GPU stream takes the number after its rank's threads.
            thread = i > 0 && roster[i - 1].process == process ? roster[i - 1].thread + 1 : 0;
        roster[i] = (struct line_id){process, CLAMP(thread, 0, INT16_MAX)};
        has_ranks |= process != 0;
        has_threads |= thread != 0;
    }
    for (uint32_t i = 0; i < timeline->line_count; i++)
        if (!has_ranks || !has_threads)
            roster[i] = (struct line_id){has_ranks ? roster[i].process : (int32_t)i, -1};
    return roster;
}

static bool range_matches(const struct id_range *range, int64_t id)
{
    if (id < range->min || id > range->max)
        return false;
    return range->stride ? (id - range->min) % range->stride == 0 : id == range->min;
}

static bool passes(const struct line_filter *filter, struct line_id id)
{
    for (uint32_t i = 0; i < filter->pattern_count; i++)
        if (range_matches(&filter->patterns[i].process, id.process) &&
            range_matches(&filter->patterns[i].thread, id.thread))
            return !filter->exclude;
    return filter->exclude || filter->pattern_count == 0;
}

uint32_t roster_filter(const struct line_id *roster, uint32_t line_count,
                       const struct line_filter *filter, uint32_t *lines)
{
    uint32_t count = 0;
    for (uint32_t line = 0; line < line_count; line++)
        if (passes(filter, roster[line]))
            lines[count++] = line;
    return count;
}
