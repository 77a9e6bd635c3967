// What hpcrun -e MPI has counted, by the line that calls MPI and by pair of ranks. Both follow the
// query's ranks, threads and focus, and cover the whole run whatever its window of time.
#pragma once

#include "libcommon/analysis/views/query.h"

struct message_line {
    uint32_t site;    // a context: the caller's line, on the first path to it
    GPtrArray *names; // of the functions of MPI that it calls, which is nearly always one
    double calls, sent, received;
    double messages, bytes; // a call that both gives and gets has the larger size
    // The mean sizes in the lowest and in the highest power of two that it has messages in.
    double smallest, largest;
    double seconds, late_seconds; // from the samples; NAN if the run does not tell
};

bool messages_were_counted(const struct database *db);

// An array of struct message_line, the longest first. It also has the lines that were only sampled,
// such as that of MPI_Init.
GArray *message_lines_of(const struct query *query, struct error *err);

// Point to point, by rank in MPI_COMM_WORLD.
struct message_pair {
    uint32_t rank, peer;
    uint64_t messages, bytes;
};

// Visits the pairs that have messages, in no order, and a pair as often as it has parts.
typedef void message_pair_fn(struct message_pair part, void *closure);
bool message_pairs_visit(const struct query *query, message_pair_fn *visit, void *closure,
                         struct error *err);
