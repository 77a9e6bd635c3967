#include "hpcmerge/values/spill.h"

#include "libcommon/formats/database/writer/cct_writer.h"

#include <fcntl.h>
#include <math.h>

#define SPILL_FILE "spill"

enum { BUFFER_VALUES = 1024, MIN_BLOCK_COLUMNS = 1 << 18 };

// A context is never divided.
static bool cut_blocks(struct spill *spill, const struct plan *plan, const struct tally *tally,
                       struct error *err)
{
    uint64_t total = 0;
    for (uint32_t context = 0; context < plan->context_count; context++)
        total += tally->values[context];
    uint64_t max_values = (uint64_t)sqrt((double)total * BUFFER_VALUES);
    uint64_t max_contexts = MAX(max_values, MIN_BLOCK_COLUMNS) / spill->id_count;
    struct block block = {.cct_at = cct_values_start(plan->context_count)};
    for (uint32_t context = 0; context < plan->context_count; context++) {
        if (block.value_count >= max_values || block.context_count >= max_contexts) {
            g_array_append_val(spill->blocks, block);
            block = (struct block){.first_context = context,
                                   .first_value = block.first_value + block.value_count,
                                   .cct_at = block.cct_at + block.cct_size};
        }
        spill->block_of_context[context] = spill->blocks->len;
        block.context_count++;
        block.value_count += tally->values[context];
        block.cct_size += cct_context_size(tally->values[context], tally_id_count(tally, context));
        if (block.cct_size > UINT32_MAX)
            return error_set(err, "one context has 4 GB of values; merge fewer profiles at once");
    }
    g_array_append_val(spill->blocks, block);
    return true;
}

static void find_own_places(struct spill *spill, const struct plan *plan, const struct tally *tally)
{
    spill->next_value = g_new0(uint64_t, spill->blocks->len);
    for (uint32_t context = 0; context < plan->context_count; context++)
        spill->next_value[spill->block_of_context[context]] += tally->own_values[context];
    ranks_sum_below(spill->next_value, spill->blocks->len);
    for (uint32_t i = 0; i < spill->blocks->len; i++)
        spill->next_value[i] += spill_block(spill, i)->first_value;
}

struct spill *spill_new(const struct plan *plan, const struct tally *tally, struct error *err)
{
    OWNED(spill) spill = g_new0(struct spill, 1);
    spill->blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    spill->block_of_context = g_new(uint32_t, plan->context_count);
    spill->id_count = plan_id_count(plan);
    spill->path = g_build_filename(plan->folder, SPILL_FILE, NULL);
    if (!cut_blocks(spill, plan, tally, err))
        return NULL;
    find_own_places(spill, plan, tally);
    const struct block *last = spill_block(spill, spill->blocks->len - 1);
    uint64_t size = (last->first_value + last->value_count) * sizeof(struct spilled_value);
    return plan_create_file(plan, SPILL_FILE, size, &spill->file, err) ? g_steal_pointer(&spill)
                                                                       : NULL;
}

void spill_free(struct spill *spill)
{
    if (!spill)
        return;
    shared_file_close(&spill->file);
    g_array_unref(spill->blocks);
    g_free(spill->block_of_context);
    g_free(spill->next_value);
    g_free(spill->path);
    g_free(spill);
}

// NFS shows one rank's writes to another only once the first has closed and the second opened.
bool spill_turn_around(struct spill *spill, struct error *err)
{
    return ranks_agree(shared_file_finish(&spill->file, err), err) &&
           ranks_agree(shared_file_open(&spill->file, spill->path, O_RDONLY, err), err);
}

struct buffer {
    struct spilled_value *values; // NULL until it is needed
    uint32_t length;
};

struct spiller {
    struct spill *spill;
    struct buffer *buffers;
};

struct spiller *spiller_new(struct spill *spill)
{
    struct spiller *spiller = g_new(struct spiller, 1);
    *spiller = (struct spiller){spill, g_new0(struct buffer, spill->blocks->len)};
    return spiller;
}

static void flush(struct spiller *spiller, uint32_t block)
{
    struct buffer *buffer = &spiller->buffers[block];
    uint64_t first =
        __atomic_fetch_add(&spiller->spill->next_value[block], buffer->length, __ATOMIC_RELAXED);
    shared_file_write(&spiller->spill->file, buffer->values,
                      buffer->length * sizeof *buffer->values, first * sizeof *buffer->values);
    buffer->length = 0;
}

void spiller_free(struct spiller *spiller)
{
    if (!spiller)
        return;
    for (uint32_t block = 0; block < spiller->spill->blocks->len; block++) {
        flush(spiller, block);
        g_free(spiller->buffers[block].values);
    }
    g_free(spiller->buffers);
    g_free(spiller);
}

void spiller_add(struct spiller *spiller, uint32_t profile_number, const struct rows *rows)
{
    const struct spill *spill = spiller->spill;
    uint32_t block = 0;
    const struct block *place = spill_block(spill, block);
    for (uint64_t row = 0; row < rows->size.contexts; row++) {
        uint32_t context = rows->index[row].context;
        // Most lie in the block of the one before, which saves a cache miss.
        if (context - place->first_context >= place->context_count) {
            block = spill->block_of_context[context];
            place = spill_block(spill, block);
        }
        uint32_t first_column = (context - place->first_context) * spill->id_count;
        struct buffer *buffer = &spiller->buffers[block];
        if (!buffer->values)
            buffer->values = g_new(struct spilled_value, BUFFER_VALUES);
        for (uint64_t i = rows->index[row].first_value, end = rows_end(rows, row); i < end; i++) {
            buffer->values[buffer->length++] = (struct spilled_value){
                first_column + rows->values[i].metric_id, profile_number, rows->values[i].value};
            if (buffer->length == BUFFER_VALUES)
                flush(spiller, block);
        }
    }
}
