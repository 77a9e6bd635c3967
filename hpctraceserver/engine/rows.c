#include "hpctraceserver/engine/rows.h"

#include "hpctraceserver/engine/paging.h"
#include "hpctraceserver/engine/records.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/io/cleanup.h"

#include <string.h>
#include <zlib.h>

// A search mostly waits for the disk, so it gains from more threads than there are cores.
enum { MIN_SEARCH_THREADS = 8 };
enum { ZLIB_MEMORY_LEVEL = 8 }; // its default

// The rows of one call.
struct block {
    const struct row_job *job;
    uint32_t first, count;
    int threads;
    struct db_trace *excerpts;
    GMutex delivery;
};

// What a thread keeps from row to row.
struct workspace {
    GArray *records;
    z_stream stream; // only for TRACE_RECORDS_DEFLATED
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

static size_t deflate_into(struct trace_result *result, z_stream *stream, void *plain, size_t size)
{
    deflateReset(stream);
    stream->next_in = plain;
    stream->avail_in = size;
    stream->next_out = (uint8_t *)result->payload;
    stream->avail_out = result->payload_size;
    deflate(stream, Z_FINISH);
    return stream->total_out;
}

static struct trace_result *make_records(const struct row_job *job, const struct db_trace *trace,
                                         struct workspace *space)
{
    struct trace_result header = {0};
    records_encode(job->served->db, trace, &job->window, &header, space->records);
    size_t size = header.record_count * sizeof(uint64_t);
    bool deflates = job->window.encoding == TRACE_RECORDS_DEFLATED;
    struct trace_result *result = result_new(deflates ? deflateBound(&space->stream, size) : size);
    if (deflates)
        size = deflate_into(result, &space->stream, space->records->data, size);
    else
        memcpy(result->payload, space->records->data, size);
    header.payload_size = size;
    *result = header;
    return g_realloc(result, sizeof *result + size);
}

static void make_row(struct block *block, uint32_t index, struct workspace *space)
{
    const struct row_job *job = block->job;
    const struct db_trace *trace = &block->excerpts[index];
    struct trace_result *result = job->window.encoding == TRACE_PIXELS
                                      ? make_pixels(&job->window, trace)
                                      : make_records(job, trace, space);
    result->tag = TRACE_ROW;
    result->row = block->first + index;
    g_autoptr(GBytes) message = g_bytes_new_take(result, sizeof *result + result->payload_size);
    HOLD(&block->delivery);
    job->deliver(message, job->closure);
}

static void make_rows(struct block *block)
{
#pragma omp parallel num_threads(block->threads)
    {
        struct workspace space = {.records = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
        // The gaps between records hardly repeat. A search for repeats would double the time of a
        // view, to save 5% of its bytes.
        if (block->job->window.encoding == TRACE_RECORDS_DEFLATED &&
            deflateInit2(&space.stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, ZLIB_MEMORY_LEVEL,
                         Z_HUFFMAN_ONLY) != Z_OK)
            memory_exhausted("zlib");
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = 0; i < block->count; i++)
            make_row(block, i, &space);
        deflateEnd(&space.stream);
        g_array_unref(space.records);
    }
}

static void find_excerpts(struct block *block)
{
    const struct row_job *job = block->job;
    const struct timeline *timeline = job->served->timeline;
#pragma omp parallel for schedule(dynamic) num_threads(MAX(block->threads, MIN_SEARCH_THREADS))
    for (uint32_t i = 0; i < block->count; i++) {
        const struct db_trace *trace = timeline->lines[job->lines[block->first + i]].trace;
        block->excerpts[i] = timeline_excerpt(timeline, trace, job->window.begin, job->window.end);
    }
}

static void *make_block(void *closure)
{
    struct block *block = closure;
    const struct row_job *job = block->job;
    paging_expect_search(job->served);
    find_excerpts(block);
    paging_expect_sampling(job->served, block->excerpts, block->count, job->window.width);
    make_rows(block);
    paging_expect_nothing(job->served);
    return NULL;
}

void rows_make(const struct row_job *job, uint32_t first, uint32_t end, int threads)
{
    g_autofree struct db_trace *excerpts = g_new(struct db_trace, end - first);
    struct block block = {job, first, .count = end - first, .threads = threads,
                          .excerpts = excerpts};
    g_mutex_init(&block.delivery);
    // OpenMP keeps a team for as long as the thread that started it, and the caller's lasts as long
    // as its connection.
    g_thread_join(g_thread_new("rows", make_block, &block));
    g_mutex_clear(&block.delivery);
}
