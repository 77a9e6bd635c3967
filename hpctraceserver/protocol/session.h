// The conversation with one hpcserver client, apart from its sockets.
#pragma once

#include "hpctraceserver/engine/engine.h"

#include <stdio.h>

enum { MAX_PROTOCOL_WIDTH = 1 << 24, MAX_FILTER_PATTERNS = 4096 };

struct session_setup {
    struct engine *engine;
    bool compress;
    uint16_t xml_port;
    // Makes experiment.xml ready on that port. NULL sends it on the main connection instead.
    void (*offer_experiment)(size_t database, GBytes *experiment, void *closure);
    void *closure;
};

enum session_end {
    SESSION_LEFT,    // the client went away between two requests
    SESSION_DONE,    // it asks the server to end
    SESSION_DROPPED, // `err` says why
};

// Answers requests until one of those. A read that times out (EAGAIN) drops the client, unless it
// has a database open and is between two requests.
enum session_end session_run(const struct session_setup *setup, FILE *in, FILE *out,
                             struct error *err);
