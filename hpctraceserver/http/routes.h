// The requests below /api/. share/doc/viewer.md lists their parameters.
#pragma once

#include "hpctraceserver/engine/engine.h"
#include "hpctraceserver/http/request.h"

struct call {
    const struct request *request;
    struct engine *engine;
    size_t database;
    const struct run_model *model;
};

// A route has one of the two functions. Those about the profile take turns; the others need not
// wait for them, so the timeline moves while a large summary is computed.
struct route {
    const char *path, *media_type;
    GBytes *(*about_database)(const struct call *call, struct error *err);
    json_t *(*about_profile)(const struct request *request, struct analysis *analysis,
                             struct error *err);
};

// NULL if there is none.
const struct route *route_find(const char *path);
