// One line of a picture as the hpcserver protocol has it: the records nearest to the pixels, each
// as a big-endian pair of the time since the one before and a call path id.
#pragma once

#include "libcommon/formats/database/database.h"
#include "libcommon/messages/trace_wire.h"

#include <glib.h>

// A time difference has 31 bits, so a longer gap is bridged by repeating the record before it.
enum { MAX_RECORD_GAP_NS = INT32_MAX, MAX_LINE_DAYS = 100 };

// Fills in the count and times of `result`, and the start of `payload`, an array of uint64_t that
// grows as needed. There is always a record, unless those in view lie much further apart than the
// run is long, or more than MAX_LINE_DAYS.
void records_encode(const struct database *db, const struct db_trace *trace,
                    const struct trace_data *window, struct trace_result *result, GArray *payload);

// At most how many records that makes of a trace.
uint64_t records_bound(const struct database *db, const struct db_trace *trace, uint32_t width);

// The protocol has no id 0, so being idle gets one that no context has.
static inline uint32_t records_idle_id(const struct database *db)
{
    return MAX(db->id_count, 1);
}
