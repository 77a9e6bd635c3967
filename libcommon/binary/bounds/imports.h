// Calls into other modules: the slots that the loader fills, and the PLT stubs that use them.
#pragma once

#include "libcommon/binary/bounds/bounds.h"
#include "libcommon/binary/code/architecture.h"

struct import {
    uint64_t slot;
    uint64_t elf_addr; // of what it leads to, if that is in this binary and has no name here; or 0
    const char *link_name;
};

// Ascending by slot. Free with g_array_unref.
GArray *imports_load(const struct binary *binary, const struct symbols *symbols);
// The symbol that a call or jump goes to, directly or through a stub or a slot; or NULL.
const char *imports_callee(const struct bounds *bounds, const struct instruction *transfer);
// Where in this binary it goes, directly or through the GOT as Rust code does; or 0.
uint64_t imports_destination(const struct bounds *bounds, const struct instruction *transfer);
// Appends a struct function for each stub.
void imports_add_stubs(const struct bounds *bounds, GArray *functions);
