#include "libcommon/analysis/tables/instructions.h"

#include "libcommon/analysis/views/disassembly.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/formats/database/source_text.h"

#include <elf.h>
#include <inttypes.h>

enum { MAX_LINE_CHARACTERS = 100 };

static const struct data_column record_columns[] = {
    {"loop", .type = CELL_TEXT},        {"function", .type = CELL_TEXT},
    {"module", .type = CELL_TEXT},      {"address", .type = CELL_TEXT},
    {"instruction", .type = CELL_TEXT}, {"stride", .type = CELL_TEXT},
    {"file", .type = CELL_TEXT},        {"line", .type = CELL_NUMBER},
    {"value", .type = CELL_COST},       {"percent", .type = CELL_NUMBER},
};

static const struct data_column reading_columns[] = {
    {.heading = " share", .type = CELL_TEXT},
    {.heading = "address", .type = CELL_TEXT},
    {.heading = "code", .type = CELL_TEXT},
};

struct filler {
    struct data_table *table;
    const struct loop_costs *loops;
    GHashTable *texts; // by file
};

static char *name_loop(const struct db_context *loop)
{
    return row_name(&(struct row){.kind = ROW_LOOP,
                                  .function = loop->function,
                                  .module = loop->function->module,
                                  .file = loop->file,
                                  .line = loop->line,
                                  .elf_addr = loop->elf_addr});
}

static void add_address(struct data_table *table, uint64_t elf_addr)
{
    g_autofree char *address = g_strdup_printf("0x%" PRIx64, elf_addr);
    data_table_text(table, address);
}

static void add_records(const struct filler *filler, const struct listed_loop *loop,
                        const struct listed_instruction *instructions)
{
    struct data_table *table = filler->table;
    struct db_context context = costs_context(filler->loops->costs, loop->profile.context);
    g_autofree char *name = name_loop(&context);
    for (const struct listed_instruction *at = instructions + loop->first;
         at < instructions + loop->end; at++) {
        data_table_text(table, name);
        data_table_text(table, context.function->name);
        data_table_text(table, context.function->module ? context.function->module->path : NULL);
        add_address(table, at->elf_addr);
        data_table_text(table, at->text);
        data_table_text(table, at->stride);
        data_table_text(table, at->path);
        data_table_number(table, at->line ? (double)at->line : NAN);
        data_table_number(table, at->cost);
        data_table_number(table, json_form_percent(filler->loops->costs, at->cost));
    }
}

static void add_share(const struct filler *filler, double cost)
{
    g_autofree char *share = g_strdup_printf("%5.1f%%", costs_percent(filler->loops->costs, cost));
    data_table_text(filler->table, cost > 0 ? share : "");
}

static void add_heading(const struct filler *filler, double cost, const char *text)
{
    add_share(filler, cost);
    data_table_text(filler->table, "");
    data_table_text(filler->table, text);
}

static void add_source_line(const struct filler *filler, const struct listed_instruction *at)
{
    if (at->file && !g_hash_table_contains(filler->texts, at->file))
        g_hash_table_insert(filler->texts, (void *)at->file,
                            source_text_load(filler->loops->costs->db, at->file));
    const char *whole = source_text_line(g_hash_table_lookup(filler->texts, at->file), at->line);
    g_autofree char *text = g_strstrip(g_strdelimit(g_strdup(whole ?: ""), "\t", ' '));
    if (g_utf8_strlen(text, -1) > MAX_LINE_CHARACTERS)
        *g_utf8_offset_to_pointer(text, MAX_LINE_CHARACTERS) = '\0';
    g_autofree char *line = g_strdup_printf("%s:%u  %s", basename(at->path), at->line, text);
    add_heading(filler, 0, line);
}

static void add_reading(const struct filler *filler, const struct listed_loop *loop,
                        const struct listed_instruction *instructions)
{
    struct db_context context = costs_context(filler->loops->costs, loop->profile.context);
    g_autofree char *name = name_loop(&context), *function = name_brief(context.function->name);
    g_autofree char *words = loop_words(filler->loops, loop->profile);
    g_autofree char *title = g_strdup_printf("%s in %s: %s", name, function, words);
    if (loop->first)
        add_heading(filler, 0, "");
    add_heading(filler, loop->cost, title);
    const struct listed_instruction *placed = NULL;
    for (const struct listed_instruction *at = instructions + loop->first;
         at < instructions + loop->end; at++) {
        if (at->path && (!placed || placed->path != at->path || placed->line != at->line))
            add_source_line(filler, placed = at);
        add_share(filler, at->cost);
        add_address(filler->table, at->elf_addr);
        g_autofree char *code = g_strdup_printf("    %-*s%s%s", at->stride ? 40 : 0, at->text,
                                                at->stride ? "  # " : "", at->stride ?: "");
        data_table_text(filler->table, code);
    }
}

static void add_notes(struct data_table *table, const struct loop_costs *loops,
                      const struct disassembly *code, double min_percent)
{
    const struct query *query = loops->costs->query;
    if (code->loops->len == 0) {
        if (loops->file->weight_count && loops->file->texts > (const char *)loops->file->bytes)
            data_table_note(table, "No loop's own instructions cost %.2g%% (--min-percent).",
                            min_percent);
        else
            data_table_note(table, "This database holds no machine code: no loop was sampled, or "
                                   "it was made with --no-source or without hpclite's structure.");
        return;
    }
    data_table_note(table,
                    "A sample often lands just after the instruction that was slow. Loops below "
                    "%.2g%% are left out (--min-percent).",
                    min_percent);
    if (query->windowed || query->focused ||
        query->selected_count + query->idle_count < query->db->profile_count)
        data_table_note(table,
                        "Each loop's cost is shared among its instructions as in the whole run.");
    if (g_array_index(code->loops, struct listed_loop, 0).profile.main->machine == EM_AARCH64)
        data_table_note(table, "For AArch64 there are no mnemonics, strides or spills; objdump -d "
                               "shows the instructions at these addresses.");
}

bool instructions_fill(struct data_table *table, const struct table_request *request,
                       struct error *err)
{
    OWNED(loop_costs) loops = loop_costs_compute(request->costs);
    if (loops->fault)
        return error_set(err, "%s; copy it again, or run hpcmerge again", loops->fault);
    double min_percent = request->min_percent >= 0  ? request->min_percent
                         : request->is_for_programs ? 0
                                                    : HOT_LOOP_PERCENT;
    OWNED(disassembly) code = disassembly_compute(loops, min_percent);
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)source_text_free);
    struct filler filler = {table, loops, texts};
    if (request->is_for_programs)
        data_table_add_columns(table, record_columns, G_N_ELEMENTS(record_columns));
    else
        data_table_add_columns(table, reading_columns, G_N_ELEMENTS(reading_columns));
    for (guint i = 0; i < code->loops->len; i++)
        (request->is_for_programs ? add_records : add_reading)(
            &filler, &g_array_index(code->loops, struct listed_loop, i),
            (const struct listed_instruction *)code->instructions->data);
    add_notes(table, loops, code, min_percent);
    return true;
}
