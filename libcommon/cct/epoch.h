// An epoch is a profile's time under one load map. The map grows as modules are met; the epoch ends
// when one of them turns out to be gone. Nodes hold a module and an ELF address, so all epochs of a
// profile share its bundle, and a change voids only what is cached by process address.
// Signal-safe.
#pragma once

#include "libcommon/cct/bundle.h"
#include "libcommon/cct/load_map.h"

// A profile's list is never longer: the epoch that was used longest ago makes room.
enum { EPOCHS_KEPT = 8 };

struct epoch {
    struct load_map load_map;
    struct bundle *bundle; // with its creation context
    struct epoch *next;    // the one that was used before
};

// The first epoch of a list, with an empty map. NULL without memory.
struct epoch *epoch_begin(struct bundle *bundle, struct arena *arena);

// Records that the addresses of `mapping` hold it now, or nothing if it has no binary. Where that
// displaces a module, another epoch comes to the head of `*epochs`: an earlier one if its map
// recurs. False without memory.
bool epoch_admit(struct epoch **epochs, const struct mapping *mapping, struct arena *arena);
