#include "hpcmerge/values/transpose.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/common/phase.h"
#include "hpcmerge/values/summary.h"
#include "libcommon/formats/database/writer/frame.h"
#include "libcommon/messages/progress.h"

enum { BLOCKS_PER_JOB = 8 };

// One thread's memory, with room for the largest block.
struct workspace {
    struct spilled_value *values;
    uint64_t *runs; // pairs of a profile and where a stretch of its values starts
    struct cct_column *columns;
    uint8_t *bytes;
};

static struct workspace workspace_for(const struct spill *spill)
{
    struct block largest = {0};
    for (uint32_t i = 0; i < spill->blocks->len; i++) {
        largest.context_count = MAX(largest.context_count, spill_block(spill, i)->context_count);
        largest.value_count = MAX(largest.value_count, spill_block(spill, i)->value_count);
        largest.cct_size = MAX(largest.cct_size, spill_block(spill, i)->cct_size);
    }
    return (struct workspace){
        .values = g_new(struct spilled_value, largest.value_count),
        .runs = g_new(uint64_t, largest.value_count),
        .columns = g_new(struct cct_column, (size_t)largest.context_count * spill->id_count),
        .bytes = g_malloc(largest.cct_size + 1),
    };
}

static void workspace_clear(struct workspace *space)
{
    g_free(space->values);
    g_free(space->runs);
    g_free(space->columns);
    g_free(space->bytes);
}

// Measures the columns, and returns how many runs there are.
static size_t scan(struct workspace *space, uint32_t value_count)
{
    size_t run_count = 0;
    for (uint32_t i = 0, profile = 0; i < value_count; i++) {
        space->columns[space->values[i].column].length++;
        if (space->values[i].profile != profile) {
            profile = space->values[i].profile;
            space->runs[run_count++] = pair_of(profile, i);
        }
    }
    return run_count;
}

// Takes the runs in the order of their profiles, so every column comes out in that order.
static void fill_columns(struct workspace *space, const struct cct_block *block, size_t run_count,
                         uint32_t value_count)
{
    order_pairs(space->runs, run_count);
    for (size_t i = 0; i < (size_t)block->context_count * block->id_count; i++)
        space->columns[i].length = 0;
    for (size_t run = 0; run < run_count; run++) {
        uint32_t profile = pair_key(space->runs[run]);
        for (uint32_t i = pair_index(space->runs[run]);
             i < value_count && space->values[i].profile == profile; i++) {
            struct cct_column *column = &space->columns[space->values[i].column];
            cct_column_values(block, column)[column->length++] =
                (struct stored_cct_value){profile, space->values[i].value};
        }
    }
}

static void transpose_block(const struct plan *plan, struct spill *spill, const struct block *place,
                            struct workspace *space, struct shared_file *file, struct rows *summary)
{
    if (file->failure ||
        !shared_file_read(&spill->file, space->values, place->value_count * sizeof *space->values,
                          place->first_value * sizeof *space->values))
        return;
    struct cct_block block = {place->first_context, place->context_count, spill->id_count,
                              place->cct_at,        place->cct_size,      space->columns,
                              space->bytes};
    memset(block.columns, 0, sizeof *block.columns * block.context_count * block.id_count);
    size_t run_count = scan(space, (uint32_t)place->value_count);
    cct_block_lay_out(file, &block);
    fill_columns(space, &block, run_count, (uint32_t)place->value_count);
    shared_file_write(file, block.bytes, block.size, block.at);
    summary_add_block(summary, &plan->metrics, &block);
}

static void transpose_share(const struct plan *plan, struct spill *spill, struct shared_file *file,
                            struct rows *summary)
{
    uint64_t block_count = spill->blocks->len;
    uint32_t first = (uint32_t)(block_count * ranks_self() / ranks_count());
    uint32_t count = (uint32_t)(block_count * (ranks_self() + 1) / ranks_count()) - first;
    phase_begin(plan->settings, "transposing values", count);
    g_autofree struct rows *parts = g_new0(struct rows, count);
#pragma omp parallel num_threads(settings_jobs_for(plan->settings, count / BLOCKS_PER_JOB))
    {
        AUTO(workspace_clear) struct workspace space = workspace_for(spill);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = 0; i < count; i++) {
            transpose_block(plan, spill, spill_block(spill, first + i), &space, file, &parts[i]);
            progress_advance(1);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        rows_append(summary, &parts[i]);
        rows_clear(&parts[i]);
    }
}

bool transpose(const struct plan *plan, struct spill *spill, struct rows *summary,
               struct error *err)
{
    const struct block *last = spill_block(spill, spill->blocks->len - 1);
    uint64_t end = last->cct_at + last->cct_size;
    AUTO(shared_file_close) struct shared_file file = {0};
    if (!spill_turn_around(spill, err) ||
        !plan_create_file(plan, DB_CCT_FILE, frame_file_size(end), &file, err))
        return false;
    transpose_share(plan, spill, &file, summary);
    if (ranks_self() == 0)
        cct_write_frame(&file, plan->context_count, end);
    if (!ranks_agree(shared_file_finish(&spill->file, err) && shared_file_finish(&file, err), err))
        return false;
    if (ranks_self() == 0)
        unlink(spill->path);
    summary_gather(summary);
    return true;
}
