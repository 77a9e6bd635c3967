#include "hpcstruct-lite/scopes/fragment.h"

enum { FIRST_SLOT_COUNT = 256 };

void fragment_init(struct fragment *fragment)
{
    *fragment = (struct fragment){.scopes = g_array_new(FALSE, FALSE, sizeof(struct scope)),
                                  .ranges = g_array_new(FALSE, FALSE, sizeof(struct scope_range)),
                                  .slots = g_new0(uint32_t, FIRST_SLOT_COUNT),
                                  .slot_count = FIRST_SLOT_COUNT};
}

void fragment_release(struct fragment *fragment)
{
    g_array_unref(fragment->scopes);
    g_array_unref(fragment->ranges);
    g_free(fragment->slots);
}

// The slot that holds such a scope, or a free one. The slots of earlier functions count as free.
static uint32_t *find_slot(const struct fragment *fragment, const struct scope *scope)
{
    uint64_t key = ((uint64_t)scope->parent << 20) + scope->line + (uintptr_t)scope->file +
                   (uintptr_t)scope->name;
    for (uint32_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; at++) {
        uint32_t *slot = &fragment->slots[at & (fragment->slot_count - 1)];
        if (*slot <= fragment->function)
            return slot;
        const struct scope *known = &g_array_index(fragment->scopes, struct scope, *slot);
        if (known->parent == scope->parent && known->line == scope->line &&
            known->file == scope->file && known->name == scope->name && known->kind == scope->kind)
            return slot;
    }
}

static void grow(struct fragment *fragment)
{
    g_free(fragment->slots);
    fragment->slot_count *= 4;
    fragment->slots = g_new0(uint32_t, fragment->slot_count);
    for (uint32_t i = fragment->function + 1; i < fragment->scopes->len; i++)
        *find_slot(fragment, &g_array_index(fragment->scopes, struct scope, i)) = i;
}

uint32_t fragment_add_scope(struct fragment *fragment, const struct scope *scope)
{
    uint32_t index = fragment->scopes->len;
    if (scope->kind == SCOPE_FUNCTION)
        fragment->function = index;
    if (index - fragment->function > fragment->slot_count / 2)
        grow(fragment);
    if (scope->kind == SCOPE_LINE || scope->kind == SCOPE_INLINED) {
        uint32_t *slot = find_slot(fragment, scope);
        if (*slot > fragment->function)
            return *slot;
        *slot = index;
    }
    g_array_append_vals(fragment->scopes, scope, 1);
    return index;
}

void fragment_add_range(struct fragment *fragment, uint64_t start, uint64_t end, uint32_t line)
{
    GArray *ranges = fragment->ranges;
    struct scope_range *last =
        ranges->len ? &g_array_index(ranges, struct scope_range, ranges->len - 1) : NULL;
    if (last && last->scope == line && last->end == start)
        last->end = end;
    else
        g_array_append_vals(ranges, &(struct scope_range){start, end, line}, 1);
}
