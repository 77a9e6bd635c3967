#include "hpctraceserver/engine/records.h"

#include "libcommon/analysis/timeline/seeker.h"

// Gaps are bridged, so without this bound one damaged time would make millions of records.
static uint64_t max_line_ns(const struct database *db)
{
    const uint64_t slack_ns = G_TIME_SPAN_MINUTE * 1000;
    const uint64_t most_ns = MAX_LINE_DAYS * G_TIME_SPAN_DAY * 1000;
    return MIN(db->trace_end_ns - db->trace_start_ns, most_ns - slack_ns) + slack_ns;
}

struct encoder {
    const struct database *db;
    const struct db_trace *trace;
    struct trace_result *result;
    GArray *payload; // of uint64_t, longer than what is filled
    uint64_t max_ns;
    uint32_t last_id;
    bool too_long;
};

static inline void append(struct encoder *encoder, uint32_t gap_ns, uint32_t id)
{
    GArray *payload = encoder->payload;
    uint32_t index = encoder->result->record_count++;
    if (index >= payload->len)
        g_array_set_size(payload, 2 * index + 1024);
    g_array_index(payload, uint64_t, index) = GUINT64_TO_BE((uint64_t)gap_ns << 32 | id);
    encoder->result->last_time += gap_ns;
    encoder->last_id = id;
}

static inline void take(struct encoder *encoder, uint64_t record)
{
    struct trace_result *result = encoder->result;
    uint64_t time = trace_time(encoder->trace, record);
    if (result->record_count == 0)
        result->first_time = result->last_time = time;
    else if (time <= result->last_time)
        return;
    if (time - result->first_time > encoder->max_ns) {
        encoder->too_long = true;
        return;
    }
    while (time - result->last_time > MAX_RECORD_GAP_NS)
        append(encoder, MAX_RECORD_GAP_NS, encoder->last_id);
    bool idle = trace_context(encoder->db, encoder->trace, record) == ROOT_CONTEXT;
    append(encoder, time - result->last_time,
           idle ? records_idle_id(encoder->db) : trace_context_id(encoder->trace, record));
}

// Of the records on either side of a time, which `count` of them precede. The later wins a tie.
static inline uint64_t nearest(const struct db_trace *trace, uint64_t count, uint64_t time)
{
    if (count == 0 || count == trace->length)
        return count - (count > 0);
    return count - (time - trace_time(trace, count - 1) < trace_time(trace, count) - time);
}

static void take_window(struct encoder *encoder, const struct trace_data *window)
{
    const struct db_trace *trace = encoder->trace;
    struct seeker seeker = seeker_start(trace, window->begin);
    uint64_t first = nearest(trace, seeker.count, window->begin);
    uint64_t last = nearest(trace, trace_count_until(trace, window->end), window->end);
    last = CLAMP(last + 1, first, trace->length - 1);

    if (first > 0)
        take(encoder, first - 1);
    if (last - first < window->width) {
        for (uint64_t record = first; record <= last; record++)
            take(encoder, record);
    } else {
        double pixel_ns = (double)(window->end - window->begin) / MAX(window->width, 1);
        for (uint32_t x = 1; x < window->width; x++) {
            uint64_t time = (uint64_t)((double)window->begin + x * pixel_ns);
            take(encoder, nearest(trace, seeker_advance(&seeker, time), time));
        }
    }
    if (last < trace->length - 1 || encoder->result->record_count == 0)
        take(encoder, last);
}

void records_encode(const struct database *db, const struct db_trace *trace,
                    const struct trace_data *window, struct trace_result *result, GArray *payload)
{
    struct encoder encoder = {
        .db = db, .trace = trace, .result = result, .payload = payload, .max_ns = max_line_ns(db)};
    result->record_count = 0;
    if (trace->length > 0) {
        take_window(&encoder, window);
    } else { // Clients wait for ever for a line without a payload, and draw none of one record.
        result->first_time = result->last_time = window->begin;
        append(&encoder, 0, records_idle_id(db));
    }
    if (encoder.too_long)
        result->record_count = 0;
}

uint64_t records_bound(const struct database *db, const struct db_trace *trace, uint32_t width)
{
    return MIN(trace->length, width) + 2 + max_line_ns(db) / MAX_RECORD_GAP_NS;
}
