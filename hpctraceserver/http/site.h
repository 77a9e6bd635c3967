// Everything that can be asked for once a request has passed the guard: the viewer's files, and
// below /api/ its data. Any thread may ask. No part of a request ever names a file on disk.
#pragma once

#include "hpctraceserver/engine/engine.h"
#include "hpctraceserver/http/request.h"

struct reply {
    unsigned status;
    const char *media_type;
    GBytes *body; // the receiver's to release
};

struct site;
// `engine` must outlive it. Takes the reference to `assets`.
struct site *site_new(struct engine *engine, GHashTable *assets);
void site_free(struct site *site);
DEFINE_OWNER(site, site_free)

struct reply site_answer(struct site *site, const struct request *request);
struct reply reply_with_text(unsigned status, const char *text);
