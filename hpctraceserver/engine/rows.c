#include "hpctraceserver/engine/rows.h"

#include "hpctraceserver/engine/paging.h"
#include "hpctraceserver/engine/records.h"
#include "libcommon/analysis/viewer/packing.h"
#include "libcommon/base/io/cleanup.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <string.h>

// A search mostly waits for the disk, so it gains from more threads than there are cores.
enum { MIN_SEARCH_THREADS = 8 };

// The rows of one call, which its threads take one at a time.
struct block {
    const struct row_job *job;
    uint32_t first, count;
    struct db_trace *excerpts;
    atomic_uint taken;
    GMutex delivery;
};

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

static void *make_rows(void *closure)
{
    struct block *block = closure;
    struct workspace space = {.records = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    if (block->job->window.encoding == TRACE_RECORDS_DEFLATED)
        space.compressor = pack_compressor_new(PACK_FAST);
    for (uint32_t i; (i = block->taken++) < block->count;)
        make_row(block, i, &space);
    libdeflate_free_compressor(space.compressor);
    g_array_unref(space.records);
    return NULL;
}

static void *find_excerpts(void *closure)
{
    struct block *block = closure;
    const struct row_job *job = block->job;
    const struct timeline *timeline = job->served->timeline;
    for (uint32_t i; (i = block->taken++) < block->count;) {
        const struct db_trace *trace = timeline->lines[job->lines[block->first + i]].trace;
        block->excerpts[i] = timeline_excerpt(timeline, trace, job->window.begin, job->window.end);
    }
    return NULL;
}

// Not OpenMP: on a busy login node its barriers spin for longer than a view takes, it would keep a
// team for each connection, and it ends the process when it cannot start a thread.
static void share_out(struct block *block, GThreadFunc work, uint32_t threads)
{
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    block->taken = 0;
    for (GThread *helper; helpers->len + 1 < MIN(threads, block->count) &&
                          (helper = g_thread_try_new("rows", work, block, NULL));)
        g_ptr_array_add(helpers, helper);
    work(block);
    for (unsigned i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}

void rows_make(const struct row_job *job, uint32_t first, uint32_t end, int threads)
{
    g_autofree struct db_trace *excerpts = g_new(struct db_trace, end - first);
    struct block block = {.job = job, .first = first, .count = end - first, .excerpts = excerpts};
    g_mutex_init(&block.delivery);
    paging_expect_search(job->served);
    share_out(&block, find_excerpts, MAX(threads, MIN_SEARCH_THREADS));
    paging_expect_sampling(job->served, excerpts, block.count, job->window.width);
    share_out(&block, make_rows, threads);
    paging_expect_nothing(job->served);
    g_mutex_clear(&block.delivery);
}
