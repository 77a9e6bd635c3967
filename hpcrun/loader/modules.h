// The module at an address, for one thread. A module is discovered at the first address in it, and
// one that can be unloaded is confirmed once in each sample, however it came or may have gone.
// Signal-safe.
#pragma once

#include "hpcrun/loader/binary.h"
#include "hpcrun/state/thread.h"

// The value of `mapping.confirmed` for a module that is never unloaded.
#define CONFIRMED_FOR_GOOD UINT64_MAX

// Starts zeroed.
struct modules {
    uint64_t sample;        // raise it, and every module is confirmed again
    uint64_t epoch_changes; // whatever was cached by process address before the last one is void
};

// NULL for an address outside any module. The result lasts until the next call.
const struct mapping *modules_find(struct modules *modules, struct thread *thread,
                                   uintptr_t address);

static inline bool mapping_holds_code(const struct mapping *mapping, uintptr_t address)
{
    return address - mapping->bias - mapping->binary->code.start < mapping->binary->code.size;
}
