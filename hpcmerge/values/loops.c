#include "hpcmerge/values/loops.h"

#include "hpcmerge/common/order.h"
#include "libcommon/base/io/output.h"
#include "libcommon/formats/database/layout.h"

// Whole numbers add up alike in any order, so the file does not depend on threads and ranks.
static void add_profile(const struct plan *plan, uint32_t index, const double *scales,
                        uint64_t *sums)
{
    const struct spooled_profile *spooled = spool_profile(plan->spool, index);
    g_autofree struct measured_value *values = g_new(struct measured_value, spooled->value_count);
    if (!shared_file_read(&plan->spool->file, values, spooled->value_count * sizeof *values,
                          spooled->at))
        return;
    for (uint64_t i = 0; i < spooled->value_count; i++) {
        uint32_t instruction = plan->numbering.instruction_of_call[values[i].node];
        uint32_t metric = plan->numbering.metric[values[i].metric];
        double weight = values[i].value * scales[metric] + 0.5;
        if (instruction != NO_KEY && weight >= 1 && weight < 0x1p63)
#pragma omp atomic
            sums[(size_t)instruction * plan->metrics.count + metric] += (uint64_t)weight;
    }
}

static int compare_weights(const void *left, const void *right)
{
    const struct instruction_weight *a = left, *b = right;
    return BY_FIELDS(COMPARE(a->loop, b->loop), COMPARE(a->metric, b->metric),
                     COMPARE(a->elf_addr, b->elf_addr));
}

static bool write_file(const struct plan *plan, const struct merged_loops *merged,
                       const uint64_t *sums, struct error *err)
{
    if (merged->writer->loops->len == 0)
        return true;
    for (guint i = 0; i < merged->instructions->len; i++) {
        struct instruction_weight weight =
            g_array_index(merged->instructions, struct instruction_weight, i);
        for (weight.metric = 0; weight.metric < plan->metrics.count; weight.metric++) {
            weight.weight = *sums++;
            if (weight.weight)
                g_array_append_val(merged->writer->weights, weight);
        }
    }
    g_array_sort(merged->writer->weights, compare_weights);
    g_autofree char *path = g_build_filename(plan->folder, DB_LOOP_FILE, NULL);
    AUTO(output_close) struct output out = {0};
    if (!output_open(&out, path, err))
        return false;
    loop_writer_write(merged->writer, out.stream);
    return output_commit(&out, err);
}

bool loops_write(const struct plan *plan, const struct merged_loops *merged,
                 const enum metric_unit *units, struct error *err)
{
    bool leads = ranks_self() == 0;
    uint64_t count = leads ? (uint64_t)merged->instructions->len * plan->metrics.count : 0;
    g_autofree double *scales = g_new(double, plan->metrics.count);
    for (uint32_t i = 0; leads && i < plan->metrics.count; i++)
        scales[i] = units[i] == UNIT_SECONDS ? 1e9 : 1;
    ranks_broadcast(&count, sizeof count);
    ranks_broadcast(scales, plan->metrics.count * sizeof *scales);
    g_autofree uint64_t *sums = g_new0(uint64_t, count + 1);
    if (count) {
#pragma omp parallel for schedule(dynamic) num_threads(plan_profile_jobs(plan))
        for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
            add_profile(plan, i, scales, sums);
        ranks_reduce(sums, count, RANKS_SUM);
    }
    return ranks_agree(!leads || write_file(plan, merged, sums, err), err);
}
