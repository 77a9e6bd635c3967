// libunwind, for the frames that a compact rule cannot express.
//
// It is not linked, since it would take over the program's C++ exceptions and backtrace(). It gets
// a namespace of its own, or a plug-in that brings another libunwind or liblzma would be handed
// ours. And it is used as if on another process, through our own accessors: its local mode takes
// the dynamic loader's lock and writes to a pipe that the program may have closed.
#pragma once

#include "hpcrun/unwind/unwinder.h"
#include "libcommon/recording/layout/outcomes.h"

// The registers after the last general step of a walk, from which the next one sets out.
struct general_state {
    uint64_t known; // a bit for each of `values`; 0 before the first step
    uintptr_t values[DWARF_PC + 1];
};

// Without libunwind, every step fails.
void general_start(void);
void general_after_fork(void);

// Signal-safe. Finds the caller of the frame at `at`. To learn the registers that the walk has not
// followed, it retraces the frames since its last step, or since `context`, which may be NULL.
bool general_step(struct unwinder *unwinder, struct general_state *state, const ucontext_t *context,
                  const struct position *at, struct registers *caller, enum partial_reason *reason);
