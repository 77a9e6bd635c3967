// The calling-context tree of one profile.
// Signal-safe. One thread grows a tree; any thread may read a node that it was given.
#pragma once

#include "libcommon/cct/node.h"
#include "libcommon/primitives/arena.h"

#include <stdbool.h>

// Nodes are numbered from CCT_TOP, a child after its parent. CCT_NONE stands for a node that there
// was no room for.
enum { CCT_TOP = 0, CCT_PAGE_NODES = 32 };
#define CCT_NONE UINT32_MAX

// Zeroed memory for more nodes of a profile, which never moves. NULL if there is no room.
typedef void *cct_allocate_fn(uint32_t profile, size_t size);

struct cct {
    struct stored_node **pages; // of CCT_PAGE_NODES nodes each
    uint32_t node_count, node_capacity, page_capacity;
    uint32_t profile;
    uint32_t slot_count, slots_used;
    struct cct_slot *slots; // finds the children that do not directly follow their parent
    struct arena *arena;
    cct_allocate_fn *allocate;
};

bool cct_init(struct cct *tree, uint32_t profile, cct_allocate_fn *allocate, struct arena *arena);

// Finds or adds a child. A run of new nodes is only appended, so a new path costs one hash probe
// where it leaves the known ones. The child of CCT_NONE is CCT_NONE.
uint32_t cct_child(struct cct *tree, uint32_t parent, uint32_t module, uint64_t elf_addr);

// As cct_child, for a child that is known to differ from its sibling `other`. That often saves
// reading any node.
uint32_t cct_other_child(struct cct *tree, uint32_t parent, uint32_t other, uint32_t module,
                         uint64_t elf_addr);

// The node's module and address. It never moves.
static inline struct stored_node *cct_node(const struct cct *tree, uint32_t node)
{
    return __atomic_load_n(&tree->pages, __ATOMIC_ACQUIRE)[node / CCT_PAGE_NODES] +
           node % CCT_PAGE_NODES;
}

// Not for CCT_TOP.
static inline uint32_t cct_parent(const struct cct *tree, uint32_t node)
{
    return node - cct_node(tree, node)->distance;
}
