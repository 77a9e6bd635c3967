// An epoch is a profile's time under one load map. Nodes hold a module and an ELF address, so all
// epochs of a profile share its bundle; a change voids only what is cached by process address.
// Signal-safe.
#pragma once

#include "libcommon/guest/bundle.h"
#include "libcommon/guest/load_map.h"

struct epoch {
    const struct load_map *load_map;
    struct bundle *bundle; // with its creation context
    struct epoch *next;    // the one that was used before
};

// Puts the epoch of `load_map` at the head of `*epochs`, which starts as NULL: the earlier one if
// the map recurs, else a new one. False without memory.
bool epoch_enter(struct epoch **epochs, const struct load_map *load_map, struct bundle *bundle,
                 struct arena *arena);
