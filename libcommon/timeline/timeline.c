#include "libcommon/timeline/timeline.h"

#include "libcommon/timeline/seeker.h"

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

void timeline_sample(const struct timeline_line *line, uint64_t begin, uint64_t end, uint32_t width,
                     uint32_t *contexts)
{
    const struct db_trace *trace = line->trace;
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
