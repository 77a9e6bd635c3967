// The values of one profile as profile.db holds them: by context, then by metric id.
// A zeroed struct is empty.
#pragma once

#include "libcommon/formats/database/layout.h"

#include <stddef.h>

struct rows_size {
    uint64_t contexts, values;
};

struct rows {
    struct stored_profile_index *index;
    struct stored_profile_value *values;
    struct rows_size size, capacity;
};

void rows_clear(struct rows *rows);
// Makes room for that much more.
void rows_grow(struct rows *rows, struct rows_size more);
// `more` holds only later contexts.
void rows_append(struct rows *rows, const struct rows *more);

// One past the last value of entry `row` of the index.
static inline uint64_t rows_end(const struct rows *rows, uint64_t row)
{
    return row + 1 < rows->size.contexts ? rows->index[row + 1].first_value : rows->size.values;
}

// Starts a context that will get at most `max_values` values.
static inline void rows_begin(struct rows *rows, uint32_t context, size_t max_values)
{
    if (rows->size.contexts == rows->capacity.contexts ||
        rows->size.values + max_values > rows->capacity.values)
        rows_grow(rows, (struct rows_size){1, max_values});
    rows->index[rows->size.contexts] = (struct stored_profile_index){context, rows->size.values};
}

// Zeros are never stored.
static inline void rows_put(struct rows *rows, uint16_t metric_id, double value)
{
    rows->values[rows->size.values] = (struct stored_profile_value){metric_id, value};
    rows->size.values += value != 0;
}

// Nor is a context without values.
static inline void rows_finish(struct rows *rows)
{
    rows->size.contexts += rows->index[rows->size.contexts].first_value < rows->size.values;
}
