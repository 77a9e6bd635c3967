// Makes the rows of a picture. It is all that a worker does, whether it is a thread or a rank.
#pragma once

#include "hpctraceserver/engine/served.h"
#include "libcommon/messages/trace_wire.h"

// `result` is a struct trace_result with its payload. Take a reference to keep it.
typedef void row_fn(GBytes *result, void *closure);

struct row_job {
    const struct served *served;
    const uint32_t *lines; // by row
    struct trace_data window;
    row_fn *deliver; // called once for each row, by one thread at a time
    void *closure;
};

// Rows from `first` up to `end`, on up to `threads` threads.
void rows_make(const struct row_job *job, uint32_t first, uint32_t end, int threads);
