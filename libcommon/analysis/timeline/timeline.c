#include "libcommon/analysis/timeline/timeline.h"

#include "libcommon/analysis/timeline/seeker.h"

#include <glib.h>

static int compare_lines(const void *left, const void *right, void *closure)
{
    const struct database *db = closure;
    const struct timeline_line *lines[] = {left, right};
    int64_t keys[2][5];
    for (int side = 0; side < 2; side++) {
        const struct db_profile *profile = &db->profiles[lines[side]->profile];
        keys[side][0] = profile->rank;
        keys[side][1] = profile->process ? profile->process->start_ns : 0;
        keys[side][2] = profile->process ? profile->process->pid : 0;
        keys[side][3] = (uint32_t)profile->thread; // GPU streams have none, and come last
        keys[side][4] = lines[side]->trace - db->traces;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys[0]); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

struct timeline *timeline_new(const struct database *db)
{
    struct timeline *timeline = g_new0(struct timeline, 1);
    timeline->line_count = db->trace_count;
    timeline->lines = g_new(struct timeline_line, db->trace_count);
    for (uint32_t i = 0; i < db->trace_count; i++)
        timeline->lines[i] = (struct timeline_line){db->traces[i].profile, &db->traces[i]};
    if (db->trace_count > 0)
        qsort_r(timeline->lines, db->trace_count, sizeof *timeline->lines, compare_lines,
                (void *)db);
    if (db->trace_start_ns <= db->trace_end_ns) {
        timeline->begin = db->trace_start_ns;
        timeline->end = db->trace_end_ns;
    }
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (timeline)
        g_free(timeline->lines);
    g_free(timeline);
}

// The same as trace_count_until, from fewer pages: most traces fill the run at a steady rate.
static uint64_t count_until(const struct timeline *timeline, const struct db_trace *trace,
                            uint64_t time_ns)
{
    enum { CORRECTIONS = 3 };
    double rate = (double)trace->length / (double)MAX(timeline->end - timeline->begin, 1);
    double place = rate * (double)(int64_t)(time_ns - timeline->begin);
    for (int i = 0;; i++) {
        uint64_t guess = (uint64_t)CLAMP(place, 0, (double)(trace->length - 1));
        if (i == CORRECTIONS)
            return seeker_search(trace, guess, time_ns);
        place = (double)guess + rate * (double)(int64_t)(time_ns - trace_time(trace, guess));
    }
}

struct db_trace timeline_excerpt(const struct timeline *timeline, const struct db_trace *trace,
                                 uint64_t begin, uint64_t end)
{
    if (trace->length == 0)
        return *trace;
    uint64_t before = begin > timeline->begin ? count_until(timeline, trace, begin) : 0;
    uint64_t until = end < timeline->end ? count_until(timeline, trace, end) : trace->length;
    uint64_t first = before - MIN(before, EXCERPT_MARGIN);
    uint64_t past = MIN(MAX(before, until) + EXCERPT_MARGIN, trace->length);
    return (struct db_trace){trace->records + first * TRACE_RECORD_BYTES, past - first,
                             trace->profile};
}

void timeline_sample(const struct db_trace *trace, uint64_t begin, uint64_t end, uint32_t width,
                     uint32_t *contexts)
{
    if (trace->length == 0) {
        memset(contexts, 0, width * sizeof *contexts);
        return;
    }
    double pixel_ns = (double)(end - begin) / width;
    struct seeker seeker = seeker_start(trace, begin);
    for (uint32_t x = 0; x < width; x++) {
        uint64_t count = seeker_advance(&seeker, begin + (uint64_t)((x + 0.5) * pixel_ns));
        contexts[x] = count > 0 && count < trace->length ? trace_context_id(trace, count - 1) : 0;
    }
}
