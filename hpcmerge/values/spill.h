// The first half of the transposition from profiles to contexts. The contexts are cut into blocks
// whose values fit in memory, and each value goes to its block's part of one temporary file.
//
// A block holds about the square root of all values times a buffer's. That balances the memory of
// one block against that of one buffer for each block.
#pragma once

#include "hpcmerge/values/tally.h"

struct spilled_value {
    uint32_t column; // its index in the block's cct_block.columns
    uint32_t profile;
    double value;
};

struct block {
    uint32_t first_context, context_count;
    uint64_t first_value, value_count; // in the spill
    uint64_t cct_at, cct_size;
};

struct spill {
    GArray *blocks;
    uint32_t *block_of_context;
    uint64_t *next_value; // by block: where this rank writes next
    uint32_t id_count;
    char *path;
    struct shared_file file;
};

// Collective. It is open for writing.
struct spill *spill_new(const struct plan *plan, const struct tally *tally, struct error *err);
void spill_free(struct spill *spill);
DEFINE_OWNER(spill, spill_free)
// Collective. Once all is written, opens it for reading.
bool spill_turn_around(struct spill *spill, struct error *err);

static inline const struct block *spill_block(const struct spill *spill, uint32_t index)
{
    return &g_array_index(spill->blocks, struct block, index);
}

// One thread's buffers. Freeing them writes them out.
struct spiller *spiller_new(struct spill *spill);
void spiller_free(struct spiller *spiller);
DEFINE_OWNER(spiller, spiller_free)
void spiller_add(struct spiller *spiller, uint32_t profile_number, const struct rows *rows);
