// HPCToolkit's measurements of 2022.10 to 2024: one .hpcrun file for each thread, and its
// .hpctrace. These do for them what the functions of measurement.h promise, and set
// `from_hpctoolkit`.
#pragma once

#include "libcommon/formats/measurement/common/contents.h"

#define HPCTOOLKIT_PROFILE_SUFFIX ".hpcrun"
// The first bytes of every version of such a file.
#define HPCTOOLKIT_PROFILE_MAGIC "HPCRUN-profile____"

// Keeps no pointer into `bytes`. The trace and the side files are looked for beside `path`.
struct measurement *hpctoolkit_parse(const char *path, const void *bytes, size_t size,
                                     struct error *err);
void hpctoolkit_close(struct measurement *measurement);
void hpctoolkit_read_trace(const struct measurement *measurement, trace_batch_fn *take,
                           void *context);

// The bytes of the trace that lies beside a profile, or 0.
uint64_t hpctoolkit_trace_size(const char *profile_path);
