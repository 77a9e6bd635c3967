// The requests of an hpcserver client, against the database "db" that the seeds leave here.
#include "hpctraceserver/protocol/session.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct engine *engine;
    static FILE *replies;
    struct error err;
    if (!engine) {
        engine = engine_start(1);
        replies = fopen("/dev/null", "w");
        if (!replies || !engine_open(engine, "db", &err))
            abort();
    }
    FILE *requests = fmemopen((void *)bytes, size, "r");
    if (!requests)
        return 0;
    session_run(&(struct session_setup){.engine = engine, .compress = size % 2}, requests, replies,
                &err);
    fclose(requests);
    return 0;
}
