#include "libcommon/analysis/views/disassembly.h"

#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/binary/code/effect.h"

enum { MAX_TEXT = 256 };

struct lister {
    struct disassembly *out;
    const struct loop_costs *loops;
    GHashTable *files; // by path
    const struct instruction_weight *weight, *last_weight;
};

static int by_cost(const void *left, const void *right)
{
    const struct listed_loop *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

static GArray *choose_loops(const struct loop_costs *loops, double min_percent)
{
    const struct costs *costs = loops->costs;
    g_autofree struct listed_loop *all = g_new0(struct listed_loop, loops->file->loop_count + 1);
    for (uint32_t c = 1; c < costs->context_count; c++) {
        uint32_t first = loops->record[c];
        if (first == NO_RECORD || costs->contexts[c].kind != CONTEXT_LOOP)
            continue;
        all[first].cost += loops->own[c];
        if (!all[first].profile.context || loops->own[c] > loops->own[all[first].profile.context])
            all[first].profile.context = c;
    }
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct listed_loop));
    for (uint32_t first = 0; first < loops->file->loop_count; first = loops->end[first]) {
        for (uint32_t i = first; i < loops->end[first]; i++) {
            const struct stored_loop *record = &loops->file->loops[i];
            double cost = all[first].cost * loops->share[i];
            struct listed_loop loop = {{record, all[first].profile.context, .own = cost},
                                       .cost = cost};
            if (cost > 0 && record->piece_count && costs_percent(costs, cost) >= min_percent)
                g_array_append_val(chosen, loop);
        }
    }
    g_array_sort(chosen, by_cost);
    return chosen;
}

// Of the weights that are left, those below `end`.
static double take_weight(struct lister *lister, uint64_t end)
{
    uint32_t metric = lister->loops->costs->columns[0].metric->index;
    double sum = 0;
    for (; lister->weight < lister->last_weight &&
           (lister->weight->metric < metric ||
            (lister->weight->metric == metric && lister->weight->elf_addr < end));
         lister->weight++)
        sum += lister->weight->metric == metric ? (double)lister->weight->weight : 0;
    return sum;
}

static void list_piece(struct lister *lister, const struct stored_loop *loop,
                       const struct code_piece *piece, double cost_per_weight)
{
    const struct loop_file *file = lister->loops->file;
    const struct semantics *semantics = semantics_of(loop->machine);
    struct decoder_memory memory = {0};
    g_autofree char *path = g_utf8_make_valid(file->texts + piece->file, -1);
    for (uint32_t at = 0; at < piece->size;) {
        const uint8_t *bytes = file->bytes + piece->first_byte + at;
        struct instruction instruction = {.elf_addr = piece->elf_addr + at};
        semantics->architecture->decode(bytes, piece->size - at, &memory, &instruction);
        at += instruction.length;
        char text[MAX_TEXT];
        semantics->format(bytes, &instruction, text, sizeof text);
        if (at >= piece->size && piece->callee) {
            g_autofree char *callee = loop_callee_name(file->texts + piece->callee);
            size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, " <%s>", callee);
        }
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        struct listed_instruction listed = {
            instruction.elf_addr,
            g_string_chunk_insert(lister->out->texts, valid),
            *path ? g_string_chunk_insert_const(lister->out->texts, path) : NULL,
            g_hash_table_lookup(lister->files, path),
            piece->line,
            at >= piece->size && piece->stride ? loop_stride_name(piece->stride - 1) : NULL,
            cost_per_weight * take_weight(lister, piece->elf_addr + at)};
        g_array_append_val(lister->out->instructions, listed);
    }
}

static const struct instruction_weight *first_weight(const struct loop_file *file, uint32_t loop)
{
    uint32_t low = 0, high = file->weight_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (file->weights[middle].loop < loop)
            low = middle + 1;
        else
            high = middle;
    }
    return file->weights + low;
}

struct disassembly *disassembly_compute(const struct loop_costs *loops, double min_percent)
{
    const struct database *db = loops->costs->db;
    const struct loop_file *file = loops->file;
    struct disassembly *out = g_new(struct disassembly, 1);
    *out = (struct disassembly){choose_loops(loops, min_percent),
                                g_array_new(FALSE, FALSE, sizeof(struct listed_instruction)),
                                g_string_chunk_new(1 << 14)};
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < db->file_count; i++)
        g_hash_table_insert(files, (char *)db->files[i].path, (void *)&db->files[i]);
    for (guint i = 0; i < out->loops->len; i++) {
        struct listed_loop *listed = &g_array_index(out->loops, struct listed_loop, i);
        const struct stored_loop *loop = listed->profile.main;
        uint32_t index = loop - file->loops;
        struct lister lister = {out, loops, files, first_weight(file, index),
                                first_weight(file, index + 1)};
        listed->first = out->instructions->len;
        for (uint32_t k = 0; k < loop->piece_count; k++)
            list_piece(&lister, loop, &file->pieces[loop->first_piece + k],
                       loops->weight[index] > 0 ? listed->cost / loops->weight[index] : 0);
        listed->end = out->instructions->len;
    }
    return out;
}

void disassembly_free(struct disassembly *disassembly)
{
    if (!disassembly)
        return;
    g_array_unref(disassembly->loops);
    g_array_unref(disassembly->instructions);
    g_string_chunk_free(disassembly->texts);
    g_free(disassembly);
}
