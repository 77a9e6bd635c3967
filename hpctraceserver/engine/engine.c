#include "hpctraceserver/engine/engine.h"

#include "hpctraceserver/engine/rows.h"
#include "libcommon/mpi/ranks.h"

#include <string.h>

struct engine {
    GPtrArray *databases;
    int jobs;
    GMutex turn; // Requests that wait for it hold no pixels yet.
};

static void command_workers(struct trace_command command)
{
    ranks_broadcast(&command, sizeof command);
}

static void command_workers_with(enum trace_tag tag, const void *bytes, size_t size)
{
    command_workers((struct trace_command){.tag = tag});
    g_autoptr(GBytes) argument = g_bytes_new_static(bytes, size);
    g_bytes_unref(ranks_share(argument));
}

struct engine *engine_start(int jobs)
{
    struct engine *engine = g_new0(struct engine, 1);
    engine->databases = served_list_new();
    engine->jobs = jobs;
    g_mutex_init(&engine->turn);
    return engine;
}

void engine_stop(struct engine *engine)
{
    if (!engine)
        return;
    command_workers((struct trace_command){.tag = TRACE_DONE});
    g_mutex_clear(&engine->turn);
    g_ptr_array_unref(engine->databases);
    g_free(engine);
}

bool engine_open(struct engine *engine, const char *path, struct error *err)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    command_workers_with(TRACE_OPEN, absolute, strlen(absolute) + 1);
    return ranks_agree(served_list_open(engine->databases, path, err), err);
}

size_t engine_database_count(const struct engine *engine)
{
    return engine->databases->len;
}

const struct served *engine_database(const struct engine *engine, size_t number)
{
    return engine->databases->pdata[number];
}

static void make_on_ranks(const struct engine_view *view, const struct row_job *job)
{
    const struct timeline *timeline = job->served->timeline;
    struct trace_info info = {view->database, timeline->line_count, timeline->begin, timeline->end};
    command_workers((struct trace_command){.tag = TRACE_INFO, .info = info});
    command_workers_with(TRACE_FILTER, view->lines, view->row_count * sizeof *view->lines);
    command_workers((struct trace_command){.tag = TRACE_DATA, .data = job->window});
    for (int busy = ranks_count() - 1; busy > 0;) {
        g_autoptr(GBytes) message = ranks_receive(RANKS_ANY);
        const struct trace_result *result = g_bytes_get_data(message, NULL);
        if (result->tag == TRACE_BLOCK_DONE)
            busy--;
        else
            job->deliver(message, job->closure);
    }
}

// The caller holds the turn.
static void make_rows(struct engine *engine, const struct engine_view *view,
                      enum trace_encoding encoding, row_fn *deliver, void *closure)
{
    struct row_job job = {
        .served = engine_database(engine, view->database),
        .lines = view->lines,
        .window = {view->begin, view->end, view->width, encoding},
        .deliver = deliver,
        .closure = closure,
    };
    if (view->row_count == 0)
        return;
    if (ranks_count() > 1)
        make_on_ranks(view, &job);
    else
        rows_make(&job, 0, view->row_count, engine->jobs);
}

static void copy_into_grid(GBytes *message, void *grid)
{
    const struct trace_result *result = g_bytes_get_data(message, NULL);
    memcpy((char *)grid + (size_t)result->row * result->payload_size, result->payload,
           result->payload_size);
}

uint32_t *engine_sample(struct engine *engine, const struct engine_view *view)
{
    HOLD(&engine->turn);
    uint32_t *grid = g_new(uint32_t, (size_t)view->row_count * view->width);
    make_rows(engine, view, TRACE_PIXELS, copy_into_grid, grid);
    return grid;
}

static void keep_row(GBytes *message, void *closure)
{
    GPtrArray *rows = closure;
    const struct trace_result *result = g_bytes_get_data(message, NULL);
    rows->pdata[result->row] = g_bytes_ref(message);
}

GPtrArray *engine_encode(struct engine *engine, const struct engine_view *view, bool deflate)
{
    HOLD(&engine->turn);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(rows, view->row_count);
    make_rows(engine, view, deflate ? TRACE_RECORDS_DEFLATED : TRACE_RECORDS, keep_row, rows);
    return rows;
}
