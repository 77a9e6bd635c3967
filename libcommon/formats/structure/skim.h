// Shortens a structure file to the lines that matter. HPCToolkit's describe whole binaries and ours
// whole functions, of which a run samples little. With Expat alone the merge of the former takes
// about six times as long (`make bench CASES=substitutes`).
#pragma once

#include <glib.h>
#include <stdint.h>

// The text without the functions, loops, calls and lines that hold none of `elf_addrs`, which
// ascend. Whatever it is not sure of stays, for the parser to judge. Free with g_string_free.
GString *structure_skim(const char *text, size_t size, const uint64_t *elf_addrs, size_t count);
