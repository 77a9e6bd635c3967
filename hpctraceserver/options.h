// The command line of hpctraceserver.
#pragma once

#include "hpctraceserver/protocol/front.h"
#include "hpctraceserver/render/render.h"
#include "libcommon/mpi/ranks.h"

struct options {
    enum ranks_mode mpi;
    int jobs;
    uint16_t http_port;
    bool speaks_protocol;
    struct protocol_settings protocol;
    struct render_settings render; // without a path unless a picture is wanted
    struct query_text query;
    GPtrArray *focus, *hide; // behind `query`
    int operand_count;
    char **operands;
};

enum { OPTIONS_GO_ON = -1 };
// Returns OPTIONS_GO_ON, or having printed help or a complaint, the status to exit with.
int options_parse(struct options *options, int argc, char **argv);
void options_clear(struct options *options);
