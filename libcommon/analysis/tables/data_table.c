#include "libcommon/analysis/tables/data_table.h"

#include <math.h>

struct data_table *data_table_new(void)
{
    struct data_table *table = g_new(struct data_table, 1);
    *table = (struct data_table){
        .columns = g_array_new(false, false, sizeof(struct data_column)),
        .cells = g_array_new(false, false, sizeof(union cell)),
        .links = g_array_new(false, false, sizeof(struct cell_link)),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(1 << 12),
    };
    return table;
}

void data_table_free(struct data_table *table)
{
    if (!table)
        return;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_array_unref(table->links);
    g_ptr_array_unref(table->notes);
    g_string_chunk_free(table->strings);
    g_free(table);
}

void data_table_add_columns(struct data_table *table, const struct data_column *columns,
                            size_t count)
{
    g_array_append_vals(table->columns, columns, count);
}

void data_table_text(struct data_table *table, const char *text)
{
    union cell cell = {.text = text ? g_string_chunk_insert_const(table->strings, text) : NULL};
    g_array_append_val(table->cells, cell);
}

void data_table_number(struct data_table *table, double number)
{
    union cell cell = {.number = number};
    g_array_append_val(table->cells, cell);
}

void data_table_link(struct data_table *table, uint32_t context)
{
    if (context != ROOT_CONTEXT)
        g_array_append_val(table->links, ((struct cell_link){table->cells->len - 1, context}));
}

void data_table_note(struct data_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(table->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

double data_table_largest_cost(const struct data_table *table)
{
    double largest = 0;
    for (unsigned i = 0; i < table->cells->len; i++) {
        if (data_table_column(table, i % table->columns->len)->type == CELL_COST)
            largest = fmax(largest, g_array_index(table->cells, union cell, i).number);
    }
    return largest;
}
