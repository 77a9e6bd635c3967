// The DWARF of one binary, wherever it is kept, and which compilation unit holds which code.
// What cannot be read is noted in the findings and left out.
#pragma once

#include "hpcstruct-lite/dwarf/reader.h"

#define NO_UNIT UINT64_MAX

// The arguments must outlive the result; `debug_file` may be NULL. NULL if there is no usable
// DWARF. Unless `elf_addrs` is NULL, few units will be read but those that hold them.
struct debug_info *debug_info_open(const struct binary *binary, const struct binary *debug_file,
                                   const GArray *elf_addrs, struct findings *findings);
void debug_info_close(struct debug_info *info);

// The offset of the unit that holds `elf_addr`, or NO_UNIT. For one thread. Accepts NULL.
uint64_t debug_info_unit_at(struct debug_info *info, uint64_t elf_addr);

// A reader for one thread's use, until it is given back. NULL if libdw fails.
struct dwarf_reader *debug_info_borrow(struct debug_info *info);
void debug_info_give_back(struct debug_info *info, struct dwarf_reader *reader);
