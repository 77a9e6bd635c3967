// The scopes of some functions, built by one thread. Its strings belong to the findings.
#pragma once

#include "libcommon/formats/structure/structure.h"

struct fragment {
    GArray *scopes, *ranges;
    uint32_t *slots; // a hash table of the current function's scopes
    uint32_t slot_count, function;
};

void fragment_init(struct fragment *fragment);
void fragment_release(struct fragment *fragment);

// Adds a scope and returns its index. A function comes before the scopes inside it. A line or an
// inlined function that its parent already has is not added again.
uint32_t fragment_add_scope(struct fragment *fragment, const struct scope *scope);
void fragment_add_range(struct fragment *fragment, uint64_t start, uint64_t end, uint32_t line);
