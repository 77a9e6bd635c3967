// Finds the binary that a module was measured from, and never another build of it.
#pragma once

#include "libcommon/binary/binary.h"
#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/structure/structure.h"

// Takes the file at the module's path, or the one that the measurements kept. The error says
// whether the binary is gone, rebuilt or unreadable. For a module without an identity, the file at
// its path stands in if it is older than `measurement_file`. That cannot be verified, so it sets
// `*stands_in` for the caller to warn.
struct binary *module_binary_open(const struct measured_module *module,
                                  const char *measurement_file, bool *stands_in, struct error *err);
#define STAND_IN_WARNING                                                                           \
    "the measurements do not say which build of %s ran; using the one that is there, "             \
    "which is older than they are and fits their call paths"

// What stands at the module's path now.
enum original_state { ORIGINAL_PRESENT, ORIGINAL_REBUILT, ORIGINAL_MISSING };
enum original_state module_binary_original(const struct measured_module *module);

// Whether debug information has turned up for the module since `structure` was made.
// `tried` is as for debug_file_gap.
bool module_binary_has_gained_debug(const struct measured_module *module,
                                    const struct structure *structure, GPtrArray *tried);

static inline bool module_has_identity(const struct module_identity *identity)
{
    return identity->build_id_size || identity->size;
}
