// The name and position that a function is shown with, whatever is known of it.
#pragma once

#include "hpcstruct-lite/dwarf/unit.h"
#include "libcommon/binary/bounds/bounds.h"

struct declaration declaration_of_function(struct unit *unit, const struct bounds *bounds,
                                           const struct function *function);
// For code without a symbol.
const char *declaration_unknown_name(struct findings *findings, uint64_t elf_addr);

// Where a linker has folded equal functions into one, this is the symbol of the one whose lines are
// shown. Otherwise it is the function's own, which may be NULL.
const char *declaration_symbol(struct unit *unit, const struct bounds *bounds,
                               const struct function *function);
