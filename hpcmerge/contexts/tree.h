// Turns the tree of calls into the database's tree of contexts.
#pragma once

#include "hpcmerge/contexts/labeller.h"

// Contexts are numbered in preorder, siblings in the order of their labels. Returns the context of
// each call, which is that of its line. Free with g_free.
uint32_t *context_tree_build(struct context_tree *tree, const struct key_table *calls,
                             const struct sites *sites, struct labeller *labeller);
// Accepts a zeroed struct.
void context_tree_clear(struct context_tree *tree);
