// Signal-safe.
#include "libcommon/cct/cct.h"

#include "libcommon/cct/placeholder.h"
#include "libcommon/primitives/hash.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_SLOTS = 64, FIRST_PAGES = 8, CHUNK_GOAL = 64 * 1024, NODE_MAX = 1 << 30 };

struct cct_slot {
    uint32_t hash;
    uint32_t node; // CCT_TOP in a free slot
};

// The old directory stays, since another thread may be reading it.
static bool make_room_for_pages(struct cct *tree, uint32_t used, uint32_t needed)
{
    if (needed <= tree->page_capacity)
        return true;
    uint32_t capacity = 2 * needed + FIRST_PAGES;
    struct stored_node **pages = arena_allocate(tree->arena, capacity * sizeof(void *));
    if (!pages)
        return false;
    if (used)
        memcpy(pages, tree->pages, used * sizeof(void *));
    __atomic_store_n(&tree->pages, pages, __ATOMIC_RELEASE);
    tree->page_capacity = capacity;
    return true;
}

// Grows by a quarter, so that little of a small file is unused.
static bool make_room_for_nodes(struct cct *tree)
{
    size_t page_size = CCT_PAGE_NODES * sizeof(struct stored_node);
    uint32_t used = tree->node_capacity / CCT_PAGE_NODES;
    uint32_t added = 1 + (used / 4 < CHUNK_GOAL / page_size ? used / 4 : CHUNK_GOAL / page_size);
    if (tree->node_capacity >= NODE_MAX || !make_room_for_pages(tree, used, used + added))
        return false;
    struct stored_node *chunk = tree->allocate(tree->profile, added * page_size);
    if (!chunk)
        return false;
    for (uint32_t i = 0; i < added; i++)
        tree->pages[used + i] = chunk + (size_t)i * CCT_PAGE_NODES;
    tree->node_capacity += added * CCT_PAGE_NODES;
    return true;
}

static uint32_t append(struct cct *tree, uint32_t distance, uint32_t module, uint64_t elf_addr)
{
    if (tree->node_count == tree->node_capacity && !make_room_for_nodes(tree))
        return CCT_NONE;
    struct stored_node *node = cct_node(tree, tree->node_count);
    node->elf_addr = elf_addr;
    stored_publish(node, distance, module);
    return tree->node_count++;
}

bool cct_init(struct cct *tree, uint32_t profile, cct_allocate_fn *allocate, struct arena *arena)
{
    *tree = (struct cct){.profile = profile, .arena = arena, .allocate = allocate};
    return append(tree, 1, MODULE_PLACEHOLDER, PLACEHOLDER_TOP) == CCT_TOP;
}

static bool make_room_for_slot(struct cct *tree)
{
    if (2 * tree->slots_used < tree->slot_count)
        return true;
    uint32_t count = tree->slot_count ? 2 * tree->slot_count : FIRST_SLOTS;
    struct cct_slot *slots = arena_allocate_table(tree->arena, count * sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t old = 0; old < tree->slot_count; old++) {
        if (tree->slots[old].node == CCT_TOP)
            continue;
        uint32_t i = tree->slots[old].hash;
        while (slots[i & (count - 1)].node != CCT_TOP)
            i++;
        slots[i & (count - 1)] = tree->slots[old];
    }
    arena_retire_table(tree->slots, tree->slot_count * sizeof *slots);
    tree->slots = slots;
    tree->slot_count = count;
    return true;
}

static bool is_child(const struct cct *tree, uint32_t candidate, uint32_t parent, uint32_t module,
                     uint64_t elf_addr)
{
    const struct stored_node *node = cct_node(tree, candidate);
    return node->elf_addr == elf_addr && node->module == module &&
           node->distance == candidate - parent;
}

static uint32_t distant_child(struct cct *tree, uint32_t parent, uint32_t module, uint64_t elf_addr)
{
    if (!make_room_for_slot(tree))
        return CCT_NONE;
    uint32_t hash = hash_mix(hash_mix(0, elf_addr), (uint64_t)module << 32 | parent);
    for (uint32_t i = hash;; i++) {
        struct cct_slot *slot = &tree->slots[i & (tree->slot_count - 1)];
        if (slot->node == CCT_TOP) {
            uint32_t child = append(tree, tree->node_count - parent, module, elf_addr);
            if (child != CCT_NONE) {
                *slot = (struct cct_slot){.hash = hash, .node = child};
                tree->slots_used++;
            }
            return child;
        }
        if (slot->hash == hash && is_child(tree, slot->node, parent, module, elf_addr))
            return slot->node;
    }
}

uint32_t cct_child(struct cct *tree, uint32_t parent, uint32_t module, uint64_t elf_addr)
{
    if (parent == CCT_NONE)
        return CCT_NONE;
    if (parent + 1 == tree->node_count)
        return append(tree, 1, module, elf_addr);
    if (is_child(tree, parent + 1, parent, module, elf_addr))
        return parent + 1;
    return distant_child(tree, parent, module, elf_addr);
}

uint32_t cct_other_child(struct cct *tree, uint32_t parent, uint32_t other, uint32_t module,
                         uint64_t elf_addr)
{
    return other == parent + 1 ? distant_child(tree, parent, module, elf_addr)
                               : cct_child(tree, parent, module, elf_addr);
}
