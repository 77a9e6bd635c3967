// DATACENTRIC: a second place for each sample that has a data address, below the variable that
// holds the address. The samples themselves come from the perf source.
#pragma once

#include "hpcrun/state/source.h"

extern const struct source datacentric_source;

// After the metrics that matter more, since reports start with the first.
void datacentric_add_size_metric(void);

// Signal-safe. The node for an access from the path `access` to `address`, which is 0 if unknown.
// CCT_NONE if the tree has no room.
uint32_t datacentric_node(struct thread *thread, uintptr_t address, uint32_t access);
