// hpcreport's command line.
#pragma once

#include "hpcmerge/report/formats.h"
#include "libcommon/analysis/compare/compare.h"
#include "libcommon/primitives/audience.h"

struct options {
    struct audience audience; // of `output`, once the databases are open
    struct report report;     // all that does not need the database
    struct query_text query;
    const struct format *format;
    const char *grouping, *output;

    const char *base; // or NULL
    enum comparison_kind comparison;
    double fail_above; // negative for never

    char **operands;
    int operand_count;
    GPtrArray *metrics, *focus, *hide;
    GString *ranks, *threads;
};

enum { OPTIONS_GO_ON = -1 };

// OPTIONS_GO_ON, or the status to exit with once it has printed help or a usage error.
int options_read(struct options *options, int argc, char **argv);
// Accepts a zeroed struct.
void options_clear(struct options *options);
