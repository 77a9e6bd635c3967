// Shortens a structure file to the functions that matter. HPCToolkit's describe whole binaries, of
// which a run samples little, and with Expat alone their merge takes about six times as long
// (`make bench CASES=substitutes`).
#pragma once

#include <glib.h>
#include <stdint.h>

// The text without functions that hold none of `elf_addrs`, which ascend. Whatever it is not sure
// of stays, for the parser to judge. Free with g_string_free.
GString *structure_skim(const char *text, size_t size, const uint64_t *elf_addrs, size_t count);
