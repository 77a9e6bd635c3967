// Writes trace.db. Trace i belongs to profile number i + 1. Once the lengths are known, the caller
// writes each trace's stored_trace_events at its offset, in any order.
#pragma once

#include "libcommon/base/io/shared_file.h"
#include "libcommon/formats/database/layout.h"

// Where each trace goes, and in one more entry where the last ends. Free with g_free.
uint64_t *trace_offsets(const uint64_t *lengths, uint32_t count);
// Writes all but the events.
void trace_write_frame(struct shared_file *file, const uint64_t *lengths, uint32_t count,
                       uint64_t earliest_ns, uint64_t latest_ns);
