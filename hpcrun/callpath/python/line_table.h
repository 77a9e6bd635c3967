// The source line of a bytecode instruction, from a code object's table.
// Signal-safe.
#pragma once

#include "libcommon/primitives/cursor.h"

// An instruction that a longer table describes later than this gets the function's first line.
enum { LINE_TABLE_MAX = 1 << 20 };

// `version` is Python's minor one, and `offset` is in bytes. An instruction without a line of its
// own gets that of the one before it.
uint32_t line_table_find(unsigned version, struct cursor table, uint32_t first_line,
                         uint64_t offset);
