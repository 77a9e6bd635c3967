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
    return sites;
}

void sites_clear(struct sites *sites)
{
    key_table_clear(&sites->table);
    g_clear_pointer(&sites->of_call, g_free);
}
