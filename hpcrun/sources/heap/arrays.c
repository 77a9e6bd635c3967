// An array's level is the logarithm of its size, rounded down. Cut memory into cells of 2^level
// bytes: arrays do not overlap, so at most one of that level starts in a cell, and it ends within
// the next two. A look-up by address is then three probes for each level that is in use.
#include "hpcrun/sources/heap/arrays.h"

#include "hpcrun/sources/heap/address_table.h"

#include "libcommon/primitives/signal_safe.h"

static struct address_table by_cell, sizes, seen;
static _Atomic uint64_t levels_in_use;
static uint64_t least_wanted; // 0 without DATACENTRIC

static unsigned level_of(uint64_t size)
{
    return 63 - __builtin_clzll(size);
}

static uint64_t cell_key(unsigned level, uint64_t cell)
{
    return (cell + 1) << 6 | level;
}

static uint64_t key_of(uintptr_t start, uint64_t size)
{
    return cell_key(level_of(size), start >> level_of(size));
}

void arrays_init(uint64_t least_size)
{
    address_table_init(&by_cell, sizeof(struct array));
    address_table_init(&sizes, sizeof(uint64_t));
    address_table_init(&seen, 0);
    levels_in_use = 0;
    least_wanted = least_size;
}

bool arrays_want(uint64_t size)
{
    return least_wanted && size >= least_wanted;
}

void arrays_add(const struct array *array)
{
    uint64_t level = UINT64_C(1) << level_of(array->size);
    if (!(levels_in_use & level))
        levels_in_use |= level;
    if (address_table_put(&sizes, array->start, &array->size))
        address_table_put(&by_cell, key_of(array->start, array->size), array);
}

bool arrays_take(uintptr_t start, struct array *array)
{
    uint64_t size;
    if (!levels_in_use || !address_table_take(&sizes, start, &size))
        return false;
    address_table_take(&seen, start, NULL);
    return address_table_take(&by_cell, key_of(start, size), array);
}

bool arrays_find(uintptr_t address, struct array *array)
{
    for (uint64_t levels = levels_in_use; levels;) {
        unsigned level = level_of(levels);
        levels ^= UINT64_C(1) << level;
        for (uint64_t back = 0; back < 3; back++)
            if (address_table_get(&by_cell, cell_key(level, (address >> level) - back), array) &&
                address - array->start < array->size)
                return true;
    }
    return false;
}

bool arrays_first_sight(uint64_t key)
{
    return address_table_put(&seen, key, NULL) == ADDRESS_ADDED;
}
