#include "libcommon/formats/database/writer/trace_writer.h"

#include "libcommon/formats/database/writer/frame.h"

#include <glib.h>

static uint64_t record_offset(uint32_t trace)
{
    return frame_header_size(1) + sizeof(struct stored_traces_header) +
           trace * sizeof(struct stored_trace);
}

uint64_t *trace_offsets(const uint64_t *lengths, uint32_t count)
{
    uint64_t *offsets = g_new(uint64_t, (size_t)count + 1);
    offsets[0] = record_offset(count);
    for (uint32_t i = 0; i < count; i++)
        offsets[i + 1] = align_up(offsets[i] + lengths[i] * sizeof(struct stored_trace_event), 8);
    return offsets;
}

void trace_write_frame(struct shared_file *file, const uint64_t *lengths, uint32_t count,
                       uint64_t earliest_ns, uint64_t latest_ns)
{
    g_autofree uint64_t *offsets = trace_offsets(lengths, count);
    g_autofree struct stored_trace *traces = g_new(struct stored_trace, count);
    for (uint32_t i = 0; i < count; i++)
        traces[i] = (struct stored_trace){
            .profile = i + 1,
            .events_at = offsets[i],
            .events_end = offsets[i] + lengths[i] * sizeof(struct stored_trace_event)};
    struct stored_traces_header header = {.traces_at = record_offset(0),
                                          .count = count,
                                          .record_size = sizeof *traces,
                                          .earliest_ns = earliest_ns,
                                          .latest_ns = latest_ns};
    struct stored_section section = {.at = frame_header_size(1)};
    section.size = record_offset(count) - section.at;
    shared_file_write(file, &header, sizeof header, section.at);
    shared_file_write(file, traces, count * sizeof *traces, header.traces_at);
    frame_write(file, DB_TRACE_TAG, DB_TRACE_FOOTER, &section, 1, offsets[count]);
}
