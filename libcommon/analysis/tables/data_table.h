// Rows of typed cells: what a plain view computes, and what text, csv, json and the viewer show.
#pragma once

#include "libcommon/analysis/views/activity.h"

#include <glib.h>

enum cell_type {
    CELL_TEXT,
    CELL_NOTE,   // text that ends a row and is not lined up; at most one column
    CELL_FLAG,   // 0 or 1, for csv and json only
    CELL_NUMBER, // in the column's unit
    CELL_COST,   // in the query's first metric
};

struct data_column {
    const char *key;     // in csv and json; NULL leaves the column out of those
    const char *heading; // in text and the viewer; NULL leaves it out of those
    enum cell_type type;
    enum metric_unit unit;
    bool names_row; // a note that text must show however narrow the screen is
    bool is_in_bar; // it is a part of each row's stacked bar, in the colour of `activity`
    enum activity activity;
};

// NULL and NAN are missing values.
union cell {
    const char *text;
    double number;
};

// A cell that names some code, to which the viewer leads from it.
struct cell_link {
    unsigned cell;
    uint32_t context;
};

struct data_table {
    GArray *columns, *cells; // the cells row after row
    GArray *links;           // of struct cell_link, in the order of the cells
    GPtrArray *notes;        // sentences for a reader, below the rows
    GStringChunk *strings;
    const struct db_metric *metric; // that the rows divide, unless that is the query's
    double total;                   // of that
};

struct data_table *data_table_new(void);
void data_table_free(struct data_table *table);
DEFINE_OWNER(data_table, data_table_free)

// All columns come before the first cell. Their strings must outlive the table.
void data_table_add_columns(struct data_table *table, const struct data_column *columns,
                            size_t count);
// Each sets the next cell, and the last column's ends its row. Text is copied.
void data_table_text(struct data_table *table, const char *text);
void data_table_number(struct data_table *table, double number);
// Says which code the latest cell names. ROOT_CONTEXT is none.
void data_table_link(struct data_table *table, uint32_t context);
PRINTF_LIKE(2) void data_table_note(struct data_table *table, const char *format, ...);

// What a bar of full length stands for.
double data_table_largest_cost(const struct data_table *table);

static inline const struct data_column *data_table_column(const struct data_table *table,
                                                          unsigned i)
{
    return &g_array_index(table->columns, struct data_column, i);
}

static inline unsigned data_table_row_count(const struct data_table *table)
{
    return table->columns->len ? table->cells->len / table->columns->len : 0;
}

// Its cells, by column.
static inline const union cell *data_table_row(const struct data_table *table, unsigned row)
{
    return &g_array_index(table->cells, union cell, (size_t)row * table->columns->len);
}

static inline bool data_column_is_text(const struct data_column *column)
{
    return column->type == CELL_TEXT || column->type == CELL_NOTE;
}
