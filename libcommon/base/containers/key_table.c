#include "libcommon/base/containers/key_table.h"

#include <glib.h>

void key_table_reserve(struct key_table *table, size_t count)
{
    if (count <= table->capacity)
        return;
    if (count > INT32_MAX)
        g_error("a tree has more than %d nodes", INT32_MAX); // as when memory runs out
    table->capacity = (size_t)1 << g_bit_storage(count - 1);
    table->keys = g_renew(struct key, table->keys, table->capacity);
    g_free(table->slots);
    table->slots = g_new(uint32_t, 2 * table->capacity);
    memset(table->slots, 0xff, 2 * table->capacity * sizeof *table->slots);
    for (uint32_t i = 0; i < table->count; i++)
        *key_table_slot(table, table->keys[i]) = i;
}

void key_table_clear(struct key_table *table)
{
    g_free(table->keys);
    g_free(table->slots);
    *table = (struct key_table){0};
}
