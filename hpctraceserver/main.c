#include "hpctraceserver/engine/worker.h"
#include "hpctraceserver/options.h"
#include "hpctraceserver/serve.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/formats/database/locate.h"
#include "libcommon/messages/message.h"

#include <stdio.h>
#include <stdlib.h>

static bool open_as_one(struct engine *engine, const GPtrArray *operands, struct error *err)
{
    g_autofree char *path = database_locate(operands, err);
    return path && engine_open(engine, path, err);
}

// Each database is served on its own, and all measurements together make one more.
static bool open_operands(struct engine *engine, const struct options *options, struct error *err)
{
    g_autoptr(GPtrArray) operands =
        operands_collect(options->operand_count, options->operands, err);
    if (!operands)
        return false;
    g_autoptr(GPtrArray) measurements = g_ptr_array_new();
    for (guint i = 0; i < operands->len; i++) {
        if (!database_is_at(operands->pdata[i]))
            g_ptr_array_add(measurements, operands->pdata[i]);
        else if (!engine_open(engine, operands->pdata[i], err))
            return false;
    }
    return measurements->len == 0 || open_as_one(engine, measurements, err);
}

static int render(struct engine *engine, const struct options *options)
{
    if (engine_database_count(engine) > 1)
        return message_usage("--render draws one database, not %zu", engine_database_count(engine));
    struct error err;
    OWNED(query) query = query_parse(engine_database(engine, 0)->db, &options->query, &err);
    if (!query)
        return message_usage("%s", err.text);
    if (query->focused && !memchr(query->focused, true, query->db->function_count))
        message_warn("--focus matches no function, so the picture is empty");
    if (!render_picture(engine, query, &options->render, &err))
        return message_fail(&err);
    if (strcmp(options->render.path, "-") != 0 && strcmp(options->render.path, "/dev/stdout") != 0)
        puts(options->render.path);
    return EXIT_SUCCESS;
}

static int lead(const struct options *options)
{
    struct error err;
    OWNED(engine) engine = engine_start(options->jobs);
    if (!open_operands(engine, options, &err))
        return message_fail(&err);
    for (size_t i = 0; i < engine_database_count(engine); i++) {
        if (engine_database(engine, i)->db->trace_fault)
            message_warn("%s", engine_database(engine, i)->db->trace_fault);
    }
    if (options->render.path)
        return render(engine, options);
    return serve(engine, options, &err) ? EXIT_SUCCESS : message_fail(&err);
}

int main(int argc, char **argv)
{
    memory_guard();
    AUTO(options_clear) struct options options;
    int status = options_parse(&options, argc, argv);
    if (status != OPTIONS_GO_ON)
        return status;
    struct error err;
    if (!ranks_start(options.mpi, &err))
        return message_fail(&err);
    status = EXIT_SUCCESS;
    if (ranks_self() > 0)
        worker_run();
    else if (!ranks_is_spare())
        status = lead(&options);
    ranks_finish();
    return status;
}
