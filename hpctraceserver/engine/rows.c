#include "hpctraceserver/engine/rows.h"

#include "hpctraceserver/engine/paging.h"
#include "hpctraceserver/engine/records.h"
#include "libcommon/viewer/packing.h"

#include <libdeflate.h>
#include <string.h>

// What a thread keeps from row to row.
struct workspace {
    GArray *records;
    struct libdeflate_compressor *compressor; // only for TRACE_RECORDS_DEFLATED
};

static struct trace_result *result_new(size_t payload_size)
{
    struct trace_result *result = g_malloc(sizeof *result + payload_size);
    *result = (struct trace_result){.payload_size = payload_size};
    return result;
}

static struct trace_result *make_pixels(const struct trace_data *window,
                                        const struct db_trace *trace)
{
    struct trace_result *result = result_new(window->width * sizeof(uint32_t));
    timeline_sample(trace, window->begin, window->end, window->width, (void *)result->payload);
    return result;
}

static struct trace_result *make_records(const struct row_job *job, const struct db_trace *trace,
                                         struct workspace *space)
{
    struct trace_result header = {0};
    records_encode(job->served->db, trace, &job->window, &header, space->records);
    size_t size = header.record_count * sizeof(uint64_t);
    size_t room = libdeflate_zlib_compress_bound(space->compressor, size);
    struct trace_result *result = result_new(room);
    if (space->compressor)
        size = libdeflate_zlib_compress(space->compressor, space->records->data, size,
                                        result->payload, room);
    else
        memcpy(result->payload, space->records->data, size);
    header.payload_size = size;
    *result = header;
    return g_realloc(result, sizeof *result + size);
}

static void make_row(const struct row_job *job, uint32_t row, const struct db_trace *trace,
                     struct workspace *space)
{
    struct trace_result *result = job->window.encoding == TRACE_PIXELS
                                      ? make_pixels(&job->window, trace)
                                      : make_records(job, trace, space);
    result->tag = TRACE_ROW;
    result->row = row;
    GBytes *message = g_bytes_new_take(result, sizeof *result + result->payload_size);
#pragma omp critical(deliver_row)
    job->deliver(message, job->closure);
    g_bytes_unref(message);
}

void rows_make(const struct row_job *job, uint32_t first, uint32_t end, int threads)
{
    const struct timeline *timeline = job->served->timeline;
    uint32_t count = end - first;
    g_autofree struct db_trace *excerpts = g_new(struct db_trace, count);
    paging_expect_search(job->served);
#pragma omp parallel num_threads(CLAMP(count, 1, (uint32_t)threads))
    {
#pragma omp for schedule(dynamic)
        for (uint32_t i = 0; i < count; i++)
            excerpts[i] = timeline_excerpt(timeline, timeline->lines[job->lines[first + i]].trace,
                                           job->window.begin, job->window.end);
#pragma omp single
        paging_expect_sampling(job->served, excerpts, count, job->window.width);

        struct workspace space = {.records = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
        if (job->window.encoding == TRACE_RECORDS_DEFLATED)
            space.compressor = pack_compressor_new(PACK_FAST);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = 0; i < count; i++)
            make_row(job, first + i, &excerpts[i], &space);
        libdeflate_free_compressor(space.compressor);
        g_array_unref(space.records);
    }
    paging_expect_nothing(job->served);
}
