// What tells one build of a binary from another: its build id, or without one its size and time.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { BUILD_ID_MAX = 32 };

// All zero when nothing was recorded.
struct module_identity {
    uint64_t size;
    int64_t modified_ns;
    uint64_t build_id_size;
    uint8_t build_id[BUILD_ID_MAX];
};

static inline bool module_identity_equal(const struct module_identity *a,
                                         const struct module_identity *b)
{
    if (a->build_id_size != b->build_id_size || a->build_id_size > BUILD_ID_MAX)
        return false;
    return a->build_id_size ? memcmp(a->build_id, b->build_id, a->build_id_size) == 0
                            : a->size == b->size && a->modified_ns == b->modified_ns;
}
