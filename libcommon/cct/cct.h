// The calling-context tree of one profile, kept in the measurement file with its values.
// Signal-safe. One thread grows a tree; any thread may read a node that it was given.
#pragma once

#include "libcommon/primitives/arena.h"
#include "libcommon/recording/measurement_format.h"

#include <stdbool.h>

// Nodes are numbered from CCT_TOP, a child after its parent. CCT_NONE stands for a node that there
// was no room for.
enum { CCT_TOP = 0, CCT_PAGE_NODES = 32 };
#define CCT_NONE UINT32_MAX

struct cct {
    uint8_t **pages; // of CCT_PAGE_NODES nodes each
    uint32_t node_size;
    uint32_t node_count, node_capacity, page_capacity;
    uint32_t profile;
    uint32_t slot_count, slots_used;
    struct cct_slot *slots; // finds the children that do not directly follow their parent
    struct arena *arena;
};

bool cct_init(struct cct *tree, uint32_t profile, uint32_t metric_count, struct arena *arena);

// Finds or adds a child. A run of new nodes is only appended, so a new path costs one hash probe
// where it leaves the known ones. The child of CCT_NONE is CCT_NONE.
uint32_t cct_child(struct cct *tree, uint32_t parent, uint32_t module, uint64_t elf_addr);

// As cct_child, for a child that is known to differ from its sibling `other`. That often saves
// reading any node.
uint32_t cct_other_child(struct cct *tree, uint32_t parent, uint32_t other, uint32_t module,
                         uint64_t elf_addr);

// The node's module, address and values. It never moves, and is saved whoever changes it and when.
static inline struct stored_node *cct_node(const struct cct *tree, uint32_t node)
{
    uint8_t *page = __atomic_load_n(&tree->pages, __ATOMIC_ACQUIRE)[node / CCT_PAGE_NODES];
    return (struct stored_node *)(page + (size_t)(node % CCT_PAGE_NODES) * tree->node_size);
}

// Not for CCT_TOP.
static inline uint32_t cct_parent(const struct cct *tree, uint32_t node)
{
    return node - cct_node(tree, node)->distance;
}

// Adds to one of a node's `values` from any thread. A metric that uses this uses nothing else.
static inline void cct_value_add_shared(double *value, double amount)
{
    double old, sum;
    __atomic_load(value, &old, __ATOMIC_RELAXED);
    do
        sum = old + amount;
    while (!__atomic_compare_exchange(value, &old, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}
