// hpcrun's measurement files. These do for them what the functions of measurement.h promise.
#pragma once

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/measurement/common/contents.h"

// `bytes` are aligned to 8, and must last until own_close.
struct measurement *own_parse(const char *path, const void *bytes, size_t size, struct error *err);
// Takes `file` over, also when it fails.
struct measurement *own_adopt(const char *path, struct mapped_file *file, struct error *err);
void own_close(struct measurement *measurement);
void own_read_trace(const struct measurement *measurement, size_t profile, trace_batch_fn *take,
                    void *context);
