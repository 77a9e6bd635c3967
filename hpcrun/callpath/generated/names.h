// The function at an address of generated code, now. Its runtime may name it only later, as Java
// does at exit, so an address without a name gets a function that is named when the entry comes.
// Signal-safe. One thread at a time may call these, with signals blocked.
#pragma once

#include "hpcrun/callpath/generated/code_list.h"

// Further addresses stay without a name.
enum { AWAITED_MAX = 1 << 18 };
// For all entries. A typical one takes 130 bytes.
enum { ENTRIES_MEMORY_MAX = 128 << 20 };

// The entry replaces all earlier ones at its addresses. False if there is no room for it.
bool names_add(const struct listed_code *code);

// A number as from recording_add_function, or 0.
uint32_t names_function_at(uintptr_t address);

// Whether any address has been given a function that may still be named.
bool names_are_awaited(void);

// Names that have been given stay.
void names_forget(void);
