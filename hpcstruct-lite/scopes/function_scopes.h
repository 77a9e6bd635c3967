// Weaves the loops of a function and the calls inlined into it into one tree of scopes.
#pragma once

#include "hpcstruct-lite/dwarf/unit.h"
#include "hpcstruct-lite/loop_facts/collector.h"
#include "hpcstruct-lite/scopes/fragment.h"
#include "libcommon/binary/bounds/bounds.h"

// Adds `function` and its cold parts to `fragment`. `known_returns` is for no_return_by_code.
// `collector` may be NULL.
void function_scopes_add(struct fragment *fragment, struct unit *unit, const struct bounds *bounds,
                         const struct function *function, _Atomic uint8_t *known_returns,
                         struct loop_collector *collector);

// Adds a function of one byte, for a sample at an address where the binary has no code.
void function_scopes_add_stray(struct fragment *fragment, struct findings *findings,
                               uint64_t elf_addr);
