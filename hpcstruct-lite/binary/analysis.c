#include "hpcstruct-lite/binary/analysis.h"

#include "hpcstruct-lite/common/tasks.h"
#include "hpcstruct-lite/dwarf/debug_info.h"
#include "hpcstruct-lite/scopes/function_scopes.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/debug_file.h"
#include "libcommon/formats/structure/writer.h"
#include "libcommon/messages/progress.h"

enum { BATCH_BYTES = 32768 }; // of code: enough to outweigh the cost of a task
enum { UNIT_BYTES = 4096 };   // what reading a unit for a few functions counts as

struct job {
    uint64_t unit;
    const struct function *function;
};

// Jobs that one thread does in a row. The jobs of a compilation unit are never parted.
struct batch {
    const struct job *first, *end;
    struct fragment fragment;
    bool is_done;
};

struct analysis {
    const struct binary *binary;
    struct binary *debug_file;
    struct findings *findings;
    const GArray *elf_addrs;
    GArray *sampled_parts; // of struct function, ascending; NULL if there are no `elf_addrs`
    struct bounds *bounds;
    struct debug_info *debug_info;
    _Atomic uint8_t *known_returns;
    struct loop_collector *collector;
    GArray *batches;
    struct structure_writer *writer;
    GMutex output_lock;
    guint written; // batches
    bool is_writing;
};

static GArray *list_sampled_parts(const struct bounds *bounds, const GArray *elf_addrs)
{
    g_autofree bool *is_listed = g_new0(bool, bounds->count + 1);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct function));
    for (guint i = 0; i < elf_addrs->len; i++) {
        const struct function *part = bounds_find(bounds, g_array_index(elf_addrs, uint64_t, i));
        for (uint32_t k = part ? part->owner : NO_FUNCTION; k != NO_FUNCTION && !is_listed[k];
             k = bounds->functions[k].next_part) {
            is_listed[k] = true;
            g_array_append_val(parts, bounds->functions[k]);
        }
    }
    address_sort(parts);
    return parts;
}

static GArray *list_jobs(const struct analysis *analysis)
{
    const struct bounds *bounds = analysis->bounds;
    const GArray *sampled = analysis->sampled_parts;
    const struct function *parts = sampled ? (const void *)sampled->data : bounds->functions;
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    for (size_t i = 0; i < (sampled ? sampled->len : bounds->count); i++) {
        struct job job = {NO_UNIT, &bounds->functions[parts[i].owner]};
        if (job.function->start != parts[i].start)
            continue;
        if (job.function->source != FROM_PLT)
            job.unit = debug_info_unit_at(analysis->debug_info, job.function->start);
        g_array_append_val(jobs, job);
    }
    g_array_sort(jobs, address_compare);
    return jobs;
}

static GArray *make_batches(const GArray *jobs, bool is_sparse)
{
    GArray *batches = g_array_new(FALSE, FALSE, sizeof(struct batch));
    const struct job *all = (const struct job *)jobs->data;
    uint64_t bytes = 0;
    for (guint first = 0, i = 0; i < jobs->len; i++) {
        bytes += all[i].function->end - all[i].function->start;
        bytes += is_sparse && i && all[i].unit != all[i - 1].unit ? UNIT_BYTES : 0;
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

static void write_fragment(struct analysis *analysis, struct fragment *fragment)
{
    structure_writer_add(analysis->writer, fragment->scopes, fragment->ranges);
    fragment_release(fragment);
}

// Batches are written in order, by whichever thread finds the next one done; the others go on.
static void deliver(struct analysis *analysis, struct batch *done)
{
    struct batch *batches = (struct batch *)analysis->batches->data;
    HOLD(&analysis->output_lock);
    done->is_done = true;
    if (analysis->is_writing)
        return;
    analysis->is_writing = true;
    while (analysis->written < analysis->batches->len && batches[analysis->written].is_done) {
        struct batch *next = &batches[analysis->written++];
        g_mutex_unlock(&analysis->output_lock);
        write_fragment(analysis, &next->fragment);
        g_mutex_lock(&analysis->output_lock);
    }
    analysis->is_writing = false;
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
        unit_open(&unit, offset == NO_UNIT ? NULL : reader, offset, analysis->sampled_parts,
                  analysis->findings);
        for (; job < batch->end && job->unit == offset; job++)
            function_scopes_add(&batch->fragment, &unit, analysis->bounds, job->function,
                                analysis->known_returns, analysis->collector);
    }
    if (reader)
        debug_info_give_back(analysis->debug_info, reader);
    if (analysis->elf_addrs) // Its functions lie far apart, so no page is needed again.
        binary_trim(analysis->binary);
    deliver(analysis, batch);
    progress_advance(ANALYSIS_PROGRESS / analysis->batches->len);
}

static void add_strays(struct analysis *analysis, const GArray *elf_addrs)
{
    struct fragment fragment;
    fragment_init(&fragment);
    for (guint i = 0; i < elf_addrs->len; i++) {
        uint64_t elf_addr = g_array_index(elf_addrs, uint64_t, i);
        if (!bounds_find(analysis->bounds, elf_addr))
            function_scopes_add_stray(&fragment, analysis->findings, elf_addr);
    }
    write_fragment(analysis, &fragment);
}

static void write_awaited(struct analysis *analysis)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(analysis->findings->awaited), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next)
        structure_writer_await(analysis->writer, path->data);
}

static void write_checksums(struct analysis *analysis)
{
    GHashTable *checksums = analysis->findings->checksums;
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(checksums), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next)
        structure_writer_checksum(analysis->writer, path->data,
                                  g_hash_table_lookup(checksums, path->data));
}

uint64_t analysis_delay(const struct binary *binary)
{
    enum { UNPACKING_WEIGHT = 32 };
    OWNED(binary) debug_file = binary_has_dwarf(binary) ? NULL : debug_file_open(binary);
    return binary->image.size + UNPACKING_WEIGHT * debug_sections_packed_size(debug_file ?: binary);
}

// Functions are found while the debug sections are unpacked.
static void load_part(size_t part, void *context)
{
    struct analysis *analysis = context;
    const struct binary *binary = analysis->binary;
    if (part == 1) {
        analysis->bounds = bounds_load_around(binary, ALL_SOURCES, analysis->elf_addrs);
        return;
    }
    analysis->debug_file = binary_has_dwarf(binary) ? NULL : debug_file_open(binary);
    analysis->debug_info =
        debug_info_open(binary, analysis->debug_file, analysis->elf_addrs, analysis->findings);
}

char *analysis_run(const struct binary *binary, const struct structure_header *header,
                   const GArray *elf_addrs, struct loop_collector *collector, FILE *stream,
                   struct audience *audience)
{
    struct source_identity times = {NULL, binary->identity.modified_ns,
                                    path_changed_ns(binary->path), binary->path};
    OWNED(findings) findings = findings_new(header->path, times);
    struct analysis analysis = {
        .elf_addrs = elf_addrs, .binary = binary, .findings = findings, .collector = collector};
    tasks_run(2, load_part, &analysis);
    OWNED(bounds) bounds = analysis.bounds;
    OWNED(binary) debug_file = analysis.debug_file;
    analysis.known_returns = g_malloc0(bounds->count);
    analysis.writer = structure_writer_begin(header, stream);
    g_mutex_init(&analysis.output_lock);

    g_autoptr(GArray) parts = elf_addrs ? list_sampled_parts(bounds, elf_addrs) : NULL;
    analysis.sampled_parts = parts;
    g_autoptr(GArray) jobs = list_jobs(&analysis);
    g_autoptr(GArray) batches = analysis.batches = make_batches(jobs, elf_addrs != NULL);
    tasks_run(batches->len, run_batch, &analysis);
    if (elf_addrs)
        add_strays(&analysis, elf_addrs);
    if (findings->trouble && debug_file)
        findings_await(findings, debug_file->home_path);
    write_awaited(&analysis);
    write_checksums(&analysis);
    audience_intersect(audience, findings->audience);

    structure_writer_end(analysis.writer);
    debug_info_close(analysis.debug_info);
    g_mutex_clear(&analysis.output_lock);
    g_free(analysis.known_returns);
    return g_steal_pointer(&findings->trouble);
}
