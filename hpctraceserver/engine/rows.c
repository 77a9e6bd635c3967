#include "hpctraceserver/engine/rows.h"

#include "hpctraceserver/engine/records.h"

#include <string.h>
#include <zlib.h>

enum { DEFAULT_MEMORY_LEVEL = 8 };

// What a thread keeps from row to row.
struct workspace {
    GArray *records;
    z_stream deflater;
};

static struct trace_result *result_new(size_t payload_size)
{
    struct trace_result *result = g_malloc(sizeof *result + payload_size);
    *result = (struct trace_result){.payload_size = payload_size};
    return result;
}

static struct trace_result *make_pixels(const struct trace_data *window,
                                        const struct timeline_line *line)
{
    struct trace_result *result = result_new(window->width * sizeof(uint32_t));
    timeline_sample(line, window->begin, window->end, window->width, (void *)result->payload);
    return result;
}

static struct trace_result *make_records(const struct row_job *job,
                                         const struct timeline_line *line, struct workspace *space)
{
    struct trace_result header = {0};
    records_encode(job->served->db, line->trace, &job->window, &header, space->records);
    header.payload_size = header.record_count * sizeof(uint64_t);
    size_t room = deflateBound(&space->deflater, header.payload_size);
    struct trace_result *result = result_new(room);
    *result = header;
    if (job->window.encoding == TRACE_RECORDS) {
        memcpy(result->payload, space->records->data, header.payload_size);
        return result;
    }
    z_stream *deflater = &space->deflater;
    deflateReset(deflater);
    deflater->next_in = (Bytef *)space->records->data;
    deflater->avail_in = header.payload_size;
    deflater->next_out = result->payload;
    deflater->avail_out = room;
    deflate(deflater, Z_FINISH);
    result->payload_size = deflater->total_out;
    return g_realloc(result, sizeof *result + result->payload_size);
}

static void make_row(const struct row_job *job, uint32_t row, struct workspace *space)
{
    const struct timeline_line *line = &job->served->timeline->lines[job->lines[row]];
    struct trace_result *result = job->window.encoding == TRACE_PIXELS
                                      ? make_pixels(&job->window, line)
                                      : make_records(job, line, space);
    result->tag = TRACE_ROW;
    result->row = row;
    GBytes *message = g_bytes_new_take(result, sizeof *result + result->payload_size);
#pragma omp critical(deliver_row)
    job->deliver(message, job->closure);
    g_bytes_unref(message);
}

void rows_make(const struct row_job *job, uint32_t first, uint32_t end, int threads)
{
#pragma omp parallel num_threads(CLAMP(end - first, 1, (uint32_t)threads))
    {
        struct workspace space = {.records = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
        // The low bytes of times are noise, so looking for repeats would take twice as long for
        // about the same size.
        if (deflateInit2(&space.deflater, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, DEFAULT_MEMORY_LEVEL,
                         Z_HUFFMAN_ONLY) != Z_OK)
            g_error("out of memory");
#pragma omp for schedule(dynamic) nowait
        for (uint32_t row = first; row < end; row++)
            make_row(job, row, &space);
        deflateEnd(&space.deflater);
        g_array_unref(space.records);
    }
}
