// DATACENTRIC: a second place for each sample that has a data address, below the variable that
// holds the address.
#pragma once

#include "hpcrun/state/thread.h"

void datacentric_start(void);
// Forgets the parent's heap blocks. Does nothing in a run without DATACENTRIC.
void datacentric_after_fork(void);

// After the metrics that matter more, since reports start with the first.
void datacentric_add_size_metric(void);

// Signal-safe. The node for an access from the path `access` to `address`, which is 0 if unknown.
// CCT_NONE if the tree has no room.
uint32_t datacentric_node(struct thread *thread, uintptr_t address, uint32_t access);
