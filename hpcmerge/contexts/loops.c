#include "hpcmerge/contexts/loops.h"

#include "hpcmerge/common/order.h"
#include "libcommon/binary/address_search.h"

struct candidate_loop {
    const struct known_module *known;
    const struct loop_file *file;
    const struct stored_loop *loop;
};

struct loop_range {
    uint64_t start, end;
    uint32_t loop;
};

static int compare_places(const struct candidate_loop *a, const struct candidate_loop *b)
{
    return BY_FIELDS(
        a->known == b->known ? 0 : strcmp(a->known->moved.path, b->known->moved.path),
        COMPARE(a->loop->elf_addr, b->loop->elf_addr),
        COMPARE(a->loop->facts.flags & LOOP_IS_FUNCTION, b->loop->facts.flags & LOOP_IS_FUNCTION));
}

static uint64_t start_of(const struct candidate_loop *candidate)
{
    const struct stored_loop *loop = candidate->loop;
    return loop->piece_count ? candidate->file->pieces[loop->first_piece].elf_addr : 0;
}

static int compare_candidates(const void *a, const void *b)
{
    return compare_places(a, b) ?: COMPARE(start_of(a), start_of(b));
}

static GArray *list_candidates(const struct modules *modules)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate_loop));
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        const struct known_module *known = &modules->items[i];
        for (guint k = 0; k < known->loop_files->len; k++) {
            const struct loop_file *file = known->loop_files->pdata[k];
            for (uint32_t n = 0; n < file->loop_count; n++)
                g_array_append_vals(candidates,
                                    &(struct candidate_loop){known, file, &file->loops[n]}, 1);
        }
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

static void copy_piece(struct loop_writer *writer, const struct candidate_loop *from,
                       struct code_piece piece, const struct sources *sources)
{
    uint32_t line;
    const struct structure *structure = known_module_find(from->known, piece.elf_addr, &line);
    const struct scope *scope = structure ? structure_scope(structure, line) : NULL;
    piece.line = scope ? scope->line : 0;
    piece.file = piece.line ? loop_writer_text(writer, sources_name(sources, scope->file)) : 0;
    piece.callee = loop_writer_text(writer, from->file->texts + piece.callee);
    loop_writer_add_piece(writer, piece, from->file->bytes + piece.first_byte);
}

static void copy_loop(struct loop_writer *writer, const struct candidate_loop *from,
                      const struct sources *sources, GArray *ranges, bool without_code)
{
    struct stored_loop loop = *from->loop;
    loop.module = loop_writer_text(writer, from->known->moved.path);
    loop.callee = loop_writer_text(writer, from->file->texts + loop.callee);
    loop_writer_add_loop(writer, loop);
    for (uint32_t i = 0; i < loop.piece_count; i++) {
        struct code_piece piece = from->file->pieces[loop.first_piece + i];
        struct loop_range range = {piece.elf_addr, piece.elf_addr + piece.size,
                                   writer->loops->len - 1};
        g_array_append_val(ranges, range);
        if (!without_code)
            copy_piece(writer, from, piece, sources);
    }
}

static uint32_t *number_instructions(GArray *instructions, const GPtrArray *ranges_by_module,
                                     const struct key_table *calls, const struct sites *sites)
{
    g_autofree uint32_t *by_site = g_new(uint32_t, sites->table.count);
    for (uint32_t i = 0; i < sites->table.count; i++) {
        struct key site = sites->table.keys[i];
        const GArray *ranges = ranges_by_module->pdata[site.group];
        const struct loop_range *range =
            ADDRESS_FLOOR((const struct loop_range *)ranges->data, ranges->len, site.value);
        bool is_in_loop = site.parent == SITE_CODE && range && site.value < range->end;
        by_site[i] = is_in_loop ? instructions->len : NO_KEY;
        if (is_in_loop)
            g_array_append_vals(
                instructions, &(struct instruction_weight){range->loop, .elf_addr = site.value}, 1);
    }
    uint32_t *by_call = g_new(uint32_t, calls->count);
    for (uint32_t call = 0; call < calls->count; call++)
        by_call[call] = call == TOP_CALL ? NO_KEY : by_site[sites->of_call[call]];
    return by_call;
}

uint32_t *merged_loops_gather(struct merged_loops *merged, const struct modules *modules,
                              const struct sources *sources, const struct key_table *calls,
                              const struct sites *sites, bool without_code)
{
    merged->writer = loop_writer_new();
    merged->instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction_weight));
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < modules->count; i++)
        g_ptr_array_add(ranges, g_array_new(FALSE, FALSE, sizeof(struct loop_range)));
    g_autoptr(GArray) candidates = list_candidates(modules);
    const struct candidate_loop *all = (const struct candidate_loop *)candidates->data;
    for (guint first = 0, end; first < candidates->len; first = end) {
        // A database knows a module by its path, so it could not tell two builds' loops apart.
        bool is_one_build = true;
        for (end = first + 1; end < candidates->len && !compare_places(&all[first], &all[end]);)
            is_one_build &= all[end++].known == all[first].known;
        for (guint i = first; is_one_build && i < end; i++)
            if (i == first || start_of(&all[i]) != start_of(&all[i - 1]))
                copy_loop(merged->writer, &all[i], sources,
                          ranges->pdata[all[i].known - modules->items], without_code);
    }
    for (guint i = 0; i < ranges->len; i++)
        g_array_sort(ranges->pdata[i], address_compare);
    return number_instructions(merged->instructions, ranges, calls, sites);
}

void merged_loops_clear(struct merged_loops *merged)
{
    g_clear_pointer(&merged->writer, loop_writer_free);
    g_clear_pointer(&merged->instructions, g_array_unref);
}
