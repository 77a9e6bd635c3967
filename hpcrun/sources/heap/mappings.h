// The anonymous mappings that MEMLEAK tracks. Any part of one can be unmapped.
// Signal-safe, and for any thread.
#pragma once

#include "hpcrun/sources/heap/sites.h"

// Forgets them all.
void mappings_init(void);

// The range must not be tracked yet. False if there is no room.
bool mappings_add(uintptr_t start, uintptr_t end, struct heap_site *site);

// Releases from their sites whatever parts lie in the range. False if there are none.
bool mappings_release(uintptr_t start, uintptr_t end);
