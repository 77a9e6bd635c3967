// One measurement file, ours (a process) or HPCToolkit's (a thread), in one form.
// Everything that a measurement points to lives until measurement_close. It holds no descriptor.
// Different measurements may be used by different threads at once.
#pragma once

#include "libcommon/formats/measurement/common/contents.h"

// Every index in the result is in range. A file that is still being written gives a consistent
// snapshot, and a damaged one what is readable.
struct measurement *measurement_open(const char *path, struct error *err);
void measurement_close(struct measurement *measurement);
DEFINE_OWNER(measurement, measurement_close)

// Passes a profile's trace to `take` in order, in batches, and no more than `trace_length` events
// in all. Threads may read the traces of one measurement together.
void measurement_read_trace(const struct measurement *measurement, size_t profile,
                            trace_batch_fn *take, void *context);

// An archive that was made on macOS has a "._NAME" of attributes beside each file.
static inline bool measurement_name_ends_in(const char *name, const char *suffix)
{
    return g_str_has_suffix(name, suffix) && !g_str_has_prefix(name, "._");
}

// The measurement files in `operand`, a directory or one such file, sorted by name.
// Empty if there are none. Free with g_ptr_array_unref.
GPtrArray *measurement_list_files(const char *operand, struct error *err);
