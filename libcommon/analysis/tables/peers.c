#include "libcommon/analysis/tables/peers.h"

#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/messages.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/containers/key_table.h"

enum { LISTED_PAIRS = 32, MAP_SIDE_MAX = 128 };

struct matrix {
    uint32_t ranks_per_cell;
    struct key_table numbers;
    GArray *cells; // of struct message_pair
};

static void add_part(struct message_pair part, void *closure)
{
    struct matrix *matrix = closure;
    part.rank /= matrix->ranks_per_cell;
    part.peer /= matrix->ranks_per_cell;
    uint32_t number = key_table_add(&matrix->numbers, (struct key){part.rank, .value = part.peer});
    if (number == matrix->cells->len) {
        g_array_append_val(matrix->cells, part);
        return;
    }
    struct message_pair *cell = &g_array_index(matrix->cells, struct message_pair, number);
    cell->messages += part.messages;
    cell->bytes += part.bytes;
}

static int by_ranks(const void *left, const void *right)
{
    const struct message_pair *a = left, *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->peer > b->peer) - (a->peer < b->peer);
}

static int most_bytes_first(const void *left, const void *right)
{
    const struct message_pair *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes) ?: by_ranks(left, right);
}

// An array of struct message_pair, in no order.
static GArray *cells_of(const struct query *query, uint32_t ranks_per_cell, struct error *err)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(struct message_pair));
    struct matrix matrix = {ranks_per_cell, .cells = cells};
    bool is_read = message_pairs_visit(query, add_part, &matrix, err);
    key_table_clear(&matrix.numbers);
    return is_read ? g_steal_pointer(&cells) : NULL;
}

bool peers_fill(struct data_table *table, const struct table_request *request, struct error *err)
{
    static const struct data_column columns[] = {
        {"rank", "rank", .type = CELL_NUMBER},
        {"peer", "to peer", .type = CELL_NUMBER},
        {"messages", "messages", .type = CELL_NUMBER},
        {"bytes", "bytes", CELL_NUMBER, .unit = UNIT_BYTES},
        {NULL, "mean size", .type = CELL_TEXT},
    };
    g_autoptr(GArray) cells = cells_of(request->costs->query, 1, err);
    if (!cells)
        return false;
    g_array_sort(cells, request->is_for_programs ? by_ranks : most_bytes_first);
    const struct message_pair *pairs = (const struct message_pair *)cells->data;
    double total = 0;
    for (unsigned i = 0; i < cells->len; i++)
        total += (double)pairs[i].bytes;
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < cells->len; i++) {
        double messages = (double)pairs[i].messages, bytes = (double)pairs[i].bytes;
        if (!request->is_for_programs &&
            (request->min_percent < 0 ? i == LISTED_PAIRS
                                      : 100 * bytes < request->min_percent * total))
            break;
        data_table_number(table, pairs[i].rank);
        data_table_number(table, pairs[i].peer);
        data_table_number(table, messages);
        data_table_number(table, bytes);
        data_table_text(table, request->is_for_programs || !messages
                                   ? NULL
                                   : quantity_brief(UNIT_BYTES, round(bytes / messages)).text);
    }
    data_table_note(table, "Messages sent point to point, by rank in MPI_COMM_WORLD.");
    if (data_table_row_count(table) < cells->len)
        data_table_note(table, "These are the largest %u of %u pairs; --min-percent 0 lists all.",
                        data_table_row_count(table), cells->len);
    return true;
}

static void widen(struct message_pair part, void *closure)
{
    uint32_t *rank_count = closure;
    *rank_count = MAX(*rank_count, MAX(part.rank, part.peer) + 1);
}

json_t *peers_heat_map(const struct query *query, struct error *err)
{
    uint32_t rank_count = 0;
    if (!message_pairs_visit(query, widen, &rank_count, err))
        return NULL;
    if (!rank_count)
        return json_null();
    for (uint32_t p = 0; p < query->db->profile_count; p++)
        widen((struct message_pair){.rank = MAX(query->db->profiles[p].rank, 0)}, &rank_count);
    uint32_t ranks_per_cell = (rank_count - 1) / MAP_SIDE_MAX + 1;
    g_autoptr(GArray) cells = cells_of(query, ranks_per_cell, err);
    if (!cells)
        return NULL;
    json_t *list = json_array();
    for (unsigned i = 0; i < cells->len; i++) {
        const struct message_pair *cell = &g_array_index(cells, struct message_pair, i);
        json_array_append_new(list, json_pack("[iioo]", cell->rank, cell->peer,
                                              json_form_number((double)cell->messages),
                                              json_form_number((double)cell->bytes)));
    }
    return json_pack("{sIsiso}", "ranks", (json_int_t)rank_count, "ranksPerCell", ranks_per_cell,
                     "cells", list);
}
