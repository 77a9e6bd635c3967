// Calls into other modules: the slots that the loader fills, and the PLT stubs that use them.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

struct import {
    uint64_t slot;
    const char *link_name;
};

// Ascending by slot. Free with g_array_unref.
GArray *imports_load(const struct binary *binary, const struct symbols *symbols);
// The name of what `slot` is filled with, or NULL.
const char *imports_name(const struct bounds *bounds, uint64_t slot);
// Appends a struct function for each stub.
void imports_add_stubs(const struct bounds *bounds, GArray *functions);
