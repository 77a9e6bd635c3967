// Signal-safe.
#include "libcommon/recording/values.h"

#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_CHUNK_SIZE = 256, LARGEST_CHUNK_SIZE = 32 * 1024 };

// Each chunk is a quarter larger than the last, so that little of a small file is unused.
static bool make_room(struct profile *profile, struct record_store *store, enum chunk_kind kind,
                      size_t size)
{
    if (size <= store->left)
        return true;
    size_t grown = MIN(MAX(FIRST_CHUNK_SIZE, store->chunk_size * 5 / 4), LARGEST_CHUNK_SIZE);
    store->chunk_size = roundup(grown, size);
    store->next = storage_add(kind, profile->number, store->chunk_size);
    store->left = store->next ? store->chunk_size : 0;
    return store->next;
}

// A zeroed record, which the store finds by `first` and `second` from now on.
static void *add_record(struct profile *profile, struct record_store *store, enum chunk_kind kind,
                        size_t size, uint64_t first, uint64_t second)
{
    if (!make_room(profile, store, kind, size) ||
        !pair_table_add(&store->index, (struct pair_slot){first, second, store->next},
                        profile->bundle.tree.arena))
        return NULL;
    store->next += size;
    store->left -= size;
    return store->next - size;
}

double *profile_values_apart(struct profile *profile, uint32_t node, uint32_t metric,
                             uint32_t count)
{
    uint32_t metrics = count << 16 | metric;
    struct stored_values *record = pair_table_find(&profile->values.index, node, metrics);
    if (record)
        return record->values;
    record = add_record(profile, &profile->values, CHUNK_VALUES,
                        sizeof *record + count * sizeof *record->values, node, metrics);
    if (!record)
        return NULL;
    stored_publish(record, node, metrics);
    return record->values;
}

struct keyed_amounts *profile_keyed_amounts(struct profile *profile, uint32_t node,
                                            struct value_key key)
{
    uint32_t kind_and_module = key.module << 8 | key.kind;
    uint64_t head = (uint64_t)kind_and_module << 32 | node;
    struct stored_keyed_value *record = pair_table_find(&profile->keyed.index, head, key.value);
    if (record)
        return &record->amounts;
    if (node == CCT_NONE || !(record = add_record(profile, &profile->keyed, CHUNK_KEYED,
                                                  sizeof *record, head, key.value)))
        return NULL;
    record->value = key.value;
    stored_publish(record, node, kind_and_module);
    return &record->amounts;
}
