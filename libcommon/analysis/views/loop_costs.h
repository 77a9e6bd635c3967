// What the machine code of loops does (libcommon/formats/loops), weighed by the costs of a query.
// A compiler makes several copies of one loop, such as a vector one and its remainder; the
// costliest speaks for them all. Never changed once computed.
#pragma once

#include "libcommon/analysis/views/view.h"
#include "libcommon/formats/loops/loop_file.h"

#include <jansson.h>

#define NO_RECORD UINT32_MAX

struct loop_costs {
    const struct costs *costs;
    struct loop_file *file; // empty if the database has none, or if there is a `fault`
    char *fault;
    // By context. Only loops and called frames have code, which takes in what is inlined there.
    uint32_t *record; // the first of the file's loops that describes it, or NO_RECORD
    double *own;      // the cost of that code in the first metric, hidden or not
    // By the file's loop.
    double *weight; // of its instructions, over the whole run
    double *share;  // its part of what it describes
    uint32_t *end;  // of the loops that describe the same
};

// `costs` must outlive the result.
struct loop_costs *loop_costs_compute(const struct costs *costs);
void loop_costs_free(struct loop_costs *loops);
DEFINE_OWNER(loop_costs, loop_costs_free)

// From 0 to 1, or NAN for code without floating-point or vector work.
double loop_vector_share(const struct loop_facts *facts);

// The cost of a context's own code that is vector work, and scalar floating-point work.
struct work_split {
    double vector, scalar;
};
struct work_split loop_costs_split(const struct loop_costs *loops, uint32_t context);

struct loop_profile {
    const struct stored_loop *main; // NULL if nothing is known
    uint32_t context;               // where that copy costs most
    double own;                     // of all copies
    double vector_share;            // likewise
    bool has_vector_copy;
};
// For any row; only a loop's has something.
struct loop_profile loop_costs_of_row(const struct loop_costs *loops, const struct row *row);
