#include "libcommon/formats/database/writer/rows.h"

#include <glib.h>

void rows_clear(struct rows *rows)
{
    g_free(rows->index);
    g_free(rows->values);
    *rows = (struct rows){0};
}

void rows_grow(struct rows *rows, struct rows_size more)
{
    if (rows->size.contexts + more.contexts > rows->capacity.contexts) {
        rows->capacity.contexts = 2 * rows->size.contexts + more.contexts;
        rows->index = g_renew(struct stored_profile_index, rows->index, rows->capacity.contexts);
    }
    if (rows->size.values + more.values > rows->capacity.values) {
        rows->capacity.values = 2 * rows->size.values + more.values;
        rows->values = g_renew(struct stored_profile_value, rows->values, rows->capacity.values);
    }
}

void rows_append(struct rows *rows, const struct rows *more)
{
    if (more->size.contexts == 0)
        return;
    rows_grow(rows, more->size);
    for (uint64_t i = 0; i < more->size.contexts; i++)
        rows->index[rows->size.contexts++] = (struct stored_profile_index){
            more->index[i].context, rows->size.values + more->index[i].first_value};
    memcpy(rows->values + rows->size.values, more->values,
           more->size.values * sizeof *more->values);
    rows->size.values += more->size.values;
}
