// Finds the way out of the frame that delivers a C++ exception.
//
// Just before it jumps to a handler, libgcc overwrites the registers that this frame has saved with
// those of the handler's frame. From then on the unwind tables lead astray, so a walk goes straight
// to that frame, by libgcc's own record of it. The record's layout is known for x86-64 only.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/arch/arch.h"

struct unwinder;

// Whether the overwriting has begun at `pc`, in such a function that ends at `end`.
bool landing_has_begun(uintptr_t pc, uintptr_t end);

// `frame` is the delivering one. False if it holds no such record.
bool landing_find_handler(struct unwinder *unwinder, const struct registers *frame,
                          struct registers *handler);
