// Writes cct.db, in blocks of consecutive contexts, each by itself and in any order.
#pragma once

#include "libcommon/base/io/shared_file.h"
#include "libcommon/formats/database/layout.h"

// Where the values of the first context go. Those of each next one follow directly.
uint64_t cct_values_start(uint32_t context_count);
// What a context takes that has `value_count` values in all, under `id_count` metric ids.
uint64_t cct_context_size(uint64_t value_count, uint32_t id_count);
// `end` is where the values of the last context end.
void cct_write_frame(struct shared_file *file, uint32_t context_count, uint64_t end);

// The values of one metric id at one context, by ascending profile.
struct cct_column {
    uint32_t length;
    uint32_t offset; // within the block's bytes
};

// A block holds less than 4 GB.
struct cct_block {
    uint32_t first_context, context_count, id_count;
    uint64_t at, size;
    struct cct_column *columns; // by context from the first, then by metric id
    uint8_t *bytes;             // `size` of them
};

// From the columns' lengths, sets their offsets and writes the contexts' slots. The caller then
// fills the columns in, and writes `bytes` at `at`.
void cct_block_lay_out(struct shared_file *file, const struct cct_block *block);

static inline struct stored_cct_value *cct_column_values(const struct cct_block *block,
                                                         const struct cct_column *column)
{
    return (struct stored_cct_value *)(block->bytes + column->offset);
}
