#include "hpcstruct-lite/analysis.h"

#include "hpcstruct-lite/dwarf/debug_info.h"
#include "hpcstruct-lite/scopes/function_scopes.h"
#include "hpcstruct-lite/tasks.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/messages/progress.h"

enum { BATCH_BYTES = 32768 }; // of code: enough to outweigh the cost of a task

struct job {
    uint64_t unit;
    const struct function *function;
};

// Jobs that one thread does in a row. The jobs of a compilation unit are never parted.
struct batch {
    const struct job *first, *end;
    struct fragment fragment;
};

struct analysis {
    struct findings findings;
    struct bounds *bounds;
    struct debug_info *debug_info;
    _Atomic uint8_t *verdicts;
    GArray *batches;
};

static uint64_t lowest_code_address(const struct binary *binary)
{
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < binary->section_count; i++)
        if (section_is_code(&binary->sections[i]))
            lowest = MIN(lowest, binary->sections[i].elf_addr);
    return MAX(lowest, 2); // Linkers give dropped code the address 0 or 1.
}

static GArray *list_jobs(const struct analysis *analysis, const GArray *elf_addrs)
{
    const struct bounds *bounds = analysis->bounds;
    g_autofree bool *sampled = g_new0(bool, bounds->count + 1);
    for (guint i = 0; elf_addrs && i < elf_addrs->len; i++) {
        const struct function *part = bounds_find(bounds, g_array_index(elf_addrs, uint64_t, i));
        sampled[part ? part->owner : bounds->count] = true;
    }
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    for (size_t i = 0; i < bounds->count; i++) {
        const struct function *function = &bounds->functions[i];
        if (elf_addrs ? !sampled[i] : function->owner != i)
            continue;
        struct job job = {debug_info_unit_at(analysis->debug_info, function->start), function};
        g_array_append_val(jobs, job);
    }
    g_array_sort(jobs, address_compare);
    return jobs;
}

static GArray *make_batches(const GArray *jobs)
{
    GArray *batches = g_array_new(FALSE, FALSE, sizeof(struct batch));
    const struct job *all = (const struct job *)jobs->data;
    uint64_t bytes = 0;
    for (guint first = 0, i = 0; i < jobs->len; i++) {
        bytes += all[i].function->end - all[i].function->start;
        if (i + 1 == jobs->len ||
            (bytes >= BATCH_BYTES && (all[i].unit == NO_UNIT || all[i].unit != all[i + 1].unit))) {
            g_array_append_vals(batches, &(struct batch){.first = all + first, .end = all + i + 1},
                                1);
            first = i + 1;
            bytes = 0;
        }
    }
    return batches;
}

static void run_batch(size_t index, void *context)
{
    struct analysis *analysis = context;
    struct batch *batch = &g_array_index(analysis->batches, struct batch, index);
    fragment_init(&batch->fragment);
    struct dwarf_reader *reader =
        batch->first->unit == NO_UNIT ? NULL : debug_info_borrow(analysis->debug_info);
    for (const struct job *job = batch->first; job < batch->end;) {
        uint64_t offset = job->unit;
        AUTO(unit_close) struct unit unit;
        unit_open(&unit, offset == NO_UNIT ? NULL : reader, offset, &analysis->findings);
        for (; job < batch->end && job->unit == offset; job++)
            function_scopes_add(&batch->fragment, &unit, analysis->bounds, job->function,
                                analysis->verdicts);
    }
    if (reader)
        debug_info_give_back(analysis->debug_info, reader);
    progress_advance(ANALYSIS_PROGRESS / analysis->batches->len);
}

static void add_strays(struct analysis *analysis, const GArray *elf_addrs)
{
    struct fragment fragment;
    fragment_init(&fragment);
    for (guint i = 0; i < elf_addrs->len; i++) {
        uint64_t elf_addr = g_array_index(elf_addrs, uint64_t, i);
        if (!bounds_find(analysis->bounds, elf_addr))
            function_scopes_add_stray(&fragment, &analysis->findings, elf_addr);
    }
    fragment_move_into(&fragment, analysis->findings.structure);
}

struct structure *analysis_run(const struct binary *binary, const char *path,
                               const GArray *elf_addrs, char **trouble)
{
    struct structure *structure = structure_new(
        &(struct structure_subject){(char *)path, binary->identity, elf_addrs != NULL});
    OWNED(bounds) bounds = bounds_load(binary, ALL_SOURCES);
    g_autofree _Atomic uint8_t *verdicts = g_malloc0(bounds->count);
    struct analysis analysis = {
        .findings.structure = structure, .bounds = bounds, .verdicts = verdicts};
    g_mutex_init(&analysis.findings.lock);
    analysis.findings.no_file =
        findings_adopt(&analysis.findings, g_strdup_printf("[%s]", basename(path)));
    const struct binary *debug_file = bounds->symbols->debug_file;
    analysis.debug_info = debug_info_open(debug_file ? debug_file : binary,
                                          lowest_code_address(binary), &analysis.findings);

    g_autoptr(GArray) jobs = list_jobs(&analysis, elf_addrs);
    g_autoptr(GArray) batches = make_batches(jobs);
    analysis.batches = batches;
    tasks_run(batches->len, run_batch, &analysis);
    debug_info_close(analysis.debug_info);
    for (guint i = 0; i < batches->len; i++)
        fragment_move_into(&g_array_index(batches, struct batch, i).fragment, structure);
    if (elf_addrs)
        add_strays(&analysis, elf_addrs);
    g_mutex_clear(&analysis.findings.lock);
    *trouble = analysis.findings.trouble;
    return structure;
}
