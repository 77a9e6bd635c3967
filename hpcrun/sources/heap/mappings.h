// The anonymous mappings that MEMLEAK tracks. Any part of one can be unmapped.
// Signal-safe, and for any thread. `thread` is the caller's, inside hpcrun.
//
// A reservation, made with MAP_NORESERVE, is often far larger than what the program means to use.
// So it counts only for the pages that were resident when it was last looked at.
#pragma once

#include "hpcrun/sources/heap/sites.h"

enum mapping_kind { MAPPING_NONE, MAPPING_WHOLE, MAPPING_RESERVED };

// Forgets them all.
void mappings_init(void);

// The range must not be tracked yet. It is left out if there is no room.
void mappings_add(struct thread *thread, uintptr_t start, uintptr_t end, enum mapping_kind kind,
                  struct heap_site *site);

// Releases from their sites whatever parts lie in the range, and returns the kind of the last.
// While the range is still mapped, a `thread` that is not NULL takes a last look at reservations.
enum mapping_kind mappings_release(struct thread *thread, uintptr_t start, uintptr_t end);

extern _Atomic size_t mappings_reserved_count;

// Looks at all reservations. Unless `is_last`, it keeps to a hundredth of the time.
void mappings_look(struct thread *thread, bool is_last);
