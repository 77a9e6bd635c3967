#include "hpcmerge/contexts/sites.h"

struct sites sites_of(const struct key_table *calls)
{
    struct sites sites = {.of_call = g_new0(uint32_t, calls->count)};
    for (uint32_t i = TOP_CALL + 1; i < calls->count; i++) {
        struct key call = calls->keys[i], caller = calls->keys[call.parent];
        bool is_variable = caller.group == MODULE_PLACEHOLDER && caller.value == PLACEHOLDER_STATIC;
        sites.of_call[i] =
            key_table_add(&sites.table, (struct key){is_variable ? SITE_VARIABLE : SITE_CODE,
                                                     call.group, call.value});
    }
    g_autofree bool *has_callee = g_new0(bool, calls->count);
    sites.is_last = g_new0(bool, sites.table.count);
    for (uint32_t i = calls->count; i-- > TOP_CALL + 1;) {
        has_callee[calls->keys[i].parent] = true;
        sites.is_last[sites.of_call[i]] |= !has_callee[i];
    }
    return sites;
}

void sites_clear(struct sites *sites)
{
    key_table_clear(&sites->table);
    g_clear_pointer(&sites->is_last, g_free);
    g_clear_pointer(&sites->of_call, g_free);
}
