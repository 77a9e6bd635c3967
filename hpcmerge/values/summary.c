#include "hpcmerge/values/summary.h"

#include "hpcmerge/common/pack.h"
#include "libcommon/mpi/ranks.h"

// `threads` have a value at or below the context. Those of them that the column lacks count as 0.
static double statistic_of(enum statistic statistic, const struct stored_cct_value *values,
                           uint32_t length, uint32_t threads)
{
    if (statistic == STAT_THREADS)
        return threads;
    double result = statistic >= STAT_MIN && length && length >= threads ? values[0].value : 0;
    for (uint32_t i = 0; i < length; i++) {
        double value = values[i].value;
        if (statistic == STAT_SUM)
            result += value;
        else if (statistic == STAT_SQUARES)
            result += value * value;
        else
            result = statistic == STAT_MIN ? MIN(result, value) : MAX(result, value);
    }
    return result;
}

static void add_context(struct rows *summary, const struct metric_list *metrics,
                        const struct cct_block *block, const struct cct_column *columns)
{
    for (int statistic = 0; statistic < STAT_COUNT; statistic++) {
        if (!metric_list_has(metrics, statistic))
            continue;
        for (uint32_t id = 0; id < block->id_count; id++) {
            uint32_t threads = columns[value_id(id / VALUE_SCOPE_COUNT, VALUE_EXECUTION)].length;
            rows_put(summary, statistic_id(metrics, statistic, (uint16_t)id),
                     statistic_of(statistic, cct_column_values(block, &columns[id]),
                                  columns[id].length, threads));
        }
    }
}

void summary_add_block(struct rows *summary, const struct metric_list *metrics,
                       const struct cct_block *block)
{
    for (uint32_t i = 0; i < block->context_count; i++) {
        rows_begin(summary, block->first_context + i, (size_t)STAT_COUNT * block->id_count);
        add_context(summary, metrics, block, block->columns + (size_t)i * block->id_count);
        rows_finish(summary);
    }
}

void summary_gather(struct rows *summary)
{
    if (ranks_self() != 0) {
        g_autoptr(GString) message = g_string_new(NULL);
        pack_bytes(message, &summary->size, sizeof summary->size);
        pack_bytes(message, summary->index, summary->size.contexts * sizeof *summary->index);
        pack_bytes(message, summary->values, summary->size.values * sizeof *summary->values);
        ranks_send(0, message->str, message->len);
        return;
    }
    for (int rank = 1; rank < ranks_count(); rank++) {
        g_autoptr(GBytes) message = ranks_receive(rank);
        struct cursor in = unpack_start(message);
        struct rows part = {0};
        unpack_bytes(&in, &part.size, sizeof part.size);
        part.index = (void *)cursor_take_array(&in, part.size.contexts, sizeof *part.index);
        part.values = (void *)cursor_take_array(&in, part.size.values, sizeof *part.values);
        rows_append(summary, &part);
    }
}
