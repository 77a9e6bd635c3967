// Signal-safe.
#include "hpcrun/sources/gpu/busy.h"

#include <string.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

static void replace(struct busy_time *busy, uint32_t first, uint32_t end, uint32_t count)
{
    memmove(&busy->spans[first + count], &busy->spans[end],
            (busy->count - end) * sizeof *busy->spans);
    busy->count += count - (end - first);
}

static void join_older_half(struct busy_time *busy)
{
    for (uint32_t i = 0; i < BUSY_SPANS / 2; i += 2) {
        const struct busy_span *pair = &busy->spans[i];
        busy->spans[i / 2] =
            (struct busy_span){pair[0].start_ns, pair[1].end_ns, pair[0].busy_ns + pair[1].busy_ns};
    }
    replace(busy, 0, BUSY_SPANS / 2, BUSY_SPANS / 4);
}

int64_t busy_time_add(struct busy_time *busy, int64_t start_ns, int64_t end_ns)
{
    if (end_ns <= start_ns)
        return 0;
    if (busy->count == BUSY_SPANS)
        join_older_half(busy);
    uint32_t end = busy->count;
    while (end > 0 && busy->spans[end - 1].start_ns >= end_ns)
        end--;
    struct busy_span joined = {start_ns, end_ns, 0};
    int64_t added_ns = end_ns - start_ns;
    uint32_t first = end;
    for (; first > 0 && busy->spans[first - 1].end_ns > start_ns; first--) {
        const struct busy_span *span = &busy->spans[first - 1];
        int64_t shared_ns = MIN(end_ns, span->end_ns) - MAX(start_ns, span->start_ns);
        double density = (double)span->busy_ns / (double)(span->end_ns - span->start_ns);
        added_ns -= (int64_t)((double)shared_ns * density + 0.5);
        joined =
            (struct busy_span){MIN(joined.start_ns, span->start_ns),
                               MAX(joined.end_ns, span->end_ns), joined.busy_ns + span->busy_ns};
    }
    joined.busy_ns += added_ns;
    replace(busy, first, end, 1);
    busy->spans[first] = joined;
    return added_ns;
}
