#include "hpctraceserver/engine/worker.h"

#include "hpctraceserver/engine/rows.h"
#include "libcommon/mpi/ranks.h"

struct worker {
    GPtrArray *databases;
    const struct served *chosen;
    GBytes *lines;
};

static void open_database(struct worker *worker)
{
    g_autoptr(GBytes) path = ranks_share(NULL);
    struct error err;
    // Rank 0 reports a failure, and sends TRACE_DONE next.
    ranks_agree(served_list_open(worker->databases, g_bytes_get_data(path, NULL), &err), &err);
}

static void choose_database(struct worker *worker, const struct trace_info *info)
{
    worker->chosen = worker->databases->pdata[info->database];
    const struct timeline *timeline = worker->chosen->timeline;
    if (timeline->line_count != info->line_count || timeline->begin != info->begin ||
        timeline->end != info->end) {
        struct error err;
        error_set(&err, "%s is not the database that rank 0 has; all ranks must share it",
                  worker->chosen->path);
        ranks_abort(&err);
    }
}

static void post_row(GBytes *result, G_GNUC_UNUSED void *closure)
{
    ranks_post(0, result);
}

// The first `rows % workers` blocks have one row more than the others.
static uint32_t block_start(uint32_t rows, uint32_t block)
{
    uint32_t workers = ranks_count() - 1;
    return rows / workers * block + MIN(block, rows % workers);
}

static void send_block(const struct worker *worker, const struct trace_data *window)
{
    size_t size;
    const uint32_t *lines = g_bytes_get_data(worker->lines, &size);
    uint32_t rows = size / sizeof *lines, block = ranks_self() - 1;
    struct row_job job = {worker->chosen, lines, *window, post_row, NULL};
    rows_make(&job, block_start(rows, block), block_start(rows, block + 1), 1);
    struct trace_result done = {.tag = TRACE_BLOCK_DONE};
    ranks_send(0, &done, sizeof done);
}

void worker_run(void)
{
    struct worker worker = {.databases = served_list_new()};
    for (struct trace_command command;
         ranks_broadcast(&command, sizeof command), command.tag != TRACE_DONE;) {
        if (command.tag == TRACE_OPEN) {
            open_database(&worker);
        } else if (command.tag == TRACE_INFO) {
            choose_database(&worker, &command.info);
        } else if (command.tag == TRACE_FILTER) {
            g_bytes_unref(worker.lines);
            worker.lines = ranks_share(NULL);
        } else {
            send_block(&worker, &command.data);
        }
    }
    g_bytes_unref(worker.lines);
    g_ptr_array_unref(worker.databases);
}
