// With millions of blocks, the cost is the memory that the table takes. So a block is one word: its
// pointer, which like any that mmap chooses has 48 bits, below its size.
#include "hpcrun/sources/heap/blocks.h"

#include "hpcrun/sources/heap/address_table.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { POINTER_BITS = 48, LARGE = (1 << (64 - POINTER_BITS)) - 1 };

static struct address_table words, large_sizes;

void blocks_init(void)
{
    address_table_init(&words, sizeof(uint64_t));
    address_table_init(&large_sizes, sizeof(uint64_t));
}

void blocks_prefetch(uintptr_t address)
{
    address_table_prefetch(&words, address);
}

bool blocks_add(uintptr_t address, struct block block)
{
    uint64_t word = MIN(block.size, LARGE) << POINTER_BITS | (uintptr_t)block.site;
    return (block.size < LARGE || address_table_put(&large_sizes, address, &block.size)) &&
           address_table_put(&words, address, &word);
}

bool blocks_take(uintptr_t address, struct block *block)
{
    uint64_t word;
    if (!address_table_take(&words, address, &word))
        return false;
    block->size = word >> POINTER_BITS;
    block->site = (struct heap_site *)(word & ((UINT64_C(1) << POINTER_BITS) - 1));
    return block->size < LARGE || address_table_take(&large_sizes, address, &block->size);
}
