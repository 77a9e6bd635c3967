#include "libcommon/analysis/views/namesakes.h"

#include "libcommon/analysis/views/names.h"

const struct db_function *namesakes_first(struct namesakes *namesakes,
                                          const struct db_function *function)
{
    if (!namesakes->by_function) {
        namesakes->by_function = g_hash_table_new(NULL, NULL);
        namesakes->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    void *first = g_hash_table_lookup(namesakes->by_function, function);
    if (!first) {
        char *name = name_brief(function->name);
        first = g_hash_table_lookup(namesakes->by_name, name) ?: (void *)function;
        g_hash_table_insert(namesakes->by_name, name, first);
        g_hash_table_insert(namesakes->by_function, (void *)function, first);
    }
    return first;
}

void namesakes_clear(struct namesakes *namesakes)
{
    g_clear_pointer(&namesakes->by_function, g_hash_table_unref);
    g_clear_pointer(&namesakes->by_name, g_hash_table_unref);
}
