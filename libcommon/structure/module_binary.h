// Finds the binary that a module was measured from, and never another build of it.
#pragma once

#include "libcommon/binary/binary.h"
#include "libcommon/measurement/measurement.h"

// Tries the file that the measurements kept, then the module's path. The error says whether the
// binary is gone, rebuilt or unreadable.
// For a module without an identity, the file at its path stands in if it is older than
// `measurement_file`. That cannot be verified, so it sets `*stands_in` for the caller to warn.
struct binary *module_binary_open(const struct measured_module *module,
                                  const char *measurement_file, bool *stands_in, struct error *err);

static inline bool module_has_identity(const struct module_identity *identity)
{
    return identity->build_id_size || identity->size;
}
