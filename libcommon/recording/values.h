// The values of a profile's nodes. A node takes up room only for those that it has.
// Signal-safe. Only the profile's thread looks values up, since that may add them. They start at 0,
// never move, and are saved whoever changes them and when.
#pragma once

#include "libcommon/recording/profile.h"

// The rest of profile_values.
double *profile_values_apart(struct profile *profile, uint32_t node, uint32_t metric,
                             uint32_t count);

// A node's values for the `count` metrics from `metric` on, so that one look-up serves metrics that
// change together. NULL for CCT_NONE, or if there is no room.
static inline double *profile_values(struct profile *profile, uint32_t node, uint32_t metric,
                                     uint32_t count)
{
    if (node == CCT_NONE)
        return NULL;
    return metric == 0 && count == 1 ? &cct_node(&profile->bundle.tree, node)->first_value
                                     : profile_values_apart(profile, node, metric, count);
}

struct value_key {
    enum key_kind kind;
    // With module 0 the key is the number `value`. A text is the module that recording_add_function
    // gives for it as a name. In a real module, `value` is the ELF address of a variable.
    uint32_t module;
    uint64_t value;
};

// What a node has for a key, which may be at CCT_TOP for something that concerns no call path.
// Amounts that are all 0 are left out of the database. NULL for CCT_NONE, or if there is no room.
struct keyed_amounts *profile_keyed_amounts(struct profile *profile, uint32_t node,
                                            struct value_key key);

// Adds to one of a node's values from any thread. A metric that uses this uses nothing else.
static inline void value_add_shared(double *value, double amount)
{
    double old, sum;
    __atomic_load(value, &old, __ATOMIC_RELAXED);
    do
        sum = old + amount;
    while (!__atomic_compare_exchange(value, &old, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}
