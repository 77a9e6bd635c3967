// The whole timeline as one tile, for an exported page.
#pragma once

#include "libcommon/analysis/viewer/run_model.h"
#include "libcommon/analysis/views/query.h"

struct packed_timeline {
    GBytes *bytes; // a zlib stream, which the caller frees
    uint32_t thread_count, row_count, width;
};

// Of the query's threads, as fine as `most_bytes` allow.
struct packed_timeline packed_timeline_take(const struct run_model *model,
                                            const struct query *query, bool with_idle,
                                            size_t most_bytes);
