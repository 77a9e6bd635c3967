#include "libcommon/binary/bounds/evidence.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/bounds/imports.h"
#include "libcommon/binary/bounds/no_return.h"
#include "libcommon/binary/code/jump_tables.h"

// The rest of the binary is read only if the gaps hold at least one part in so many of its code.
// Most binaries have only a few start-up routines there.
enum { WORTH_READING_ALL = 16 };
enum { RESIDENT_CODE = 8 << 20 }; // Small gaps are strewn all over a large binary.

static void decode_gap(struct code *code, uint64_t start, uint64_t end, bool starts_section)
{
    struct decoder decoder;
    decoder_start(&decoder, code->binary, start, end);
    for (struct instruction first; decoder_next(&decoder, &first);) {
        if (first.role != ROLE_PADDING) {
            // On AArch64, _init and _fini begin with a nop.
            bool is_lone_nop = starts_section && first.elf_addr == start + first.length;
            code_append(code, is_lone_nop ? start : first.elf_addr, end);
            return;
        }
    }
}

static void mark(struct evidence *evidence, uint64_t elf_addr, enum evidence_mark bit)
{
    const struct code *code = &evidence->code;
    if (elf_addr < code->items[0].elf_addr || elf_addr > code->items[code->count - 1].elf_addr)
        return;
    uint32_t index = code_starting_at(code, elf_addr);
    if (index != NO_INSTRUCTION)
        evidence->marks[index] |= bit;
}

static void note_instruction(struct evidence *evidence, const struct instruction *instruction,
                             uint32_t index)
{
    if (instruction->flow == FLOW_CALL && instruction->target != instruction_end(instruction)) {
        mark(evidence, instruction->target, MARK_CALLED);
    } else if (instruction->role == ROLE_ADDRESS) {
        mark(evidence, instruction->target, MARK_TAKEN);
    } else if (instruction_is_branch(instruction)) {
        struct transfer transfer = {instruction->elf_addr, index,
                                    code_holding(&evidence->code, instruction->target)};
        if (transfer.target != NO_INSTRUCTION) {
            g_array_append_val(evidence->transfers, transfer);
            evidence->marks[transfer.target] |= MARK_JUMPED_TO;
        }
    }
}

static void read_known_functions(struct evidence *evidence, const struct bounds *bounds)
{
    for (size_t i = 0; i < bounds->count; i++) {
        const struct function *function = &bounds->functions[i];
        struct decoder decoder;
        decoder_start(&decoder, bounds->binary, function->start, function->end);
        for (struct instruction next; decoder_next(&decoder, &next);)
            if (next.target < function->start || next.target >= function->end)
                note_instruction(evidence, &next, NO_INSTRUCTION);
    }
}

// The relocations are among the data, so it does not matter whether pointers are filled in yet.
static void read_data(struct evidence *evidence, const struct binary *binary, bool all)
{
    for (size_t i = 0; i < binary->section_count; i++) {
        const struct section *section = &binary->sections[i];
        if (!all && section->type != SHT_INIT_ARRAY && section->type != SHT_FINI_ARRAY)
            continue;
        if (!section->bytes || !(section->flags & SHF_ALLOC) || section_is_code(section))
            continue;
        struct cursor in = cursor_over(section->bytes, section->size);
        for (cursor_take(&in, -section->elf_addr % sizeof(uint64_t)); cursor_left(&in);)
            mark(evidence, cursor_u64(&in), MARK_STORED);
    }
}

static void read_tables(struct evidence *evidence)
{
    AUTO(jump_tables_release) struct jump_tables tables;
    jump_tables_find(&tables, &evidence->code);
    const struct table_jump *jump = (const struct table_jump *)tables.jumps->data;
    for (guint i = 0; i < tables.cases->len; i++) {
        struct table_case found = g_array_index(tables.cases, struct table_case, i);
        while (jump->table < found.table)
            jump++;
        struct transfer transfer = {evidence->code.items[jump->instruction].elf_addr,
                                    jump->instruction, found.instruction};
        g_array_append_val(evidence->transfers, transfer);
        evidence->marks[found.instruction] |= MARK_CASE;
    }
}

// A function does not return if some call to it stands last before another function.
static void mark_final_calls(struct evidence *evidence, const struct bounds *bounds)
{
    const struct code *code = &evidence->code;
    g_autoptr(GHashTable) final = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0, last = 0; i < code->count; i++) {
        if (i && (evidence->marks[i] & MARK_CERTAIN) && instruction_is_call(&code->items[last]) &&
            code->items[last].target)
            g_hash_table_add(final, GSIZE_TO_POINTER(code->items[last].target));
        if (code->items[i].role != ROLE_PADDING)
            last = i;
    }
    for (uint32_t i = 0; i < code->count; i++) {
        const struct instruction *call = &code->items[i];
        if (instruction_is_call(call) &&
            (g_hash_table_contains(final, GSIZE_TO_POINTER(call->target)) ||
             no_return_by_name(bounds, call)))
            evidence->marks[i] |= MARK_FINAL;
    }
}

static void read_unsized_symbols(struct evidence *evidence, const struct symbols *symbols)
{
    const struct code *code = &evidence->code;
    uint64_t first = code->items[0].elf_addr, last = code->items[code->count - 1].elf_addr;
    for (size_t i = first ? ADDRESS_RANK(symbols->items, symbols->count, first - 1) : 0;
         i < symbols->count && symbols->items[i].elf_addr <= last; i++)
        if (symbols->items[i].size == 0)
            mark(evidence, symbols->items[i].elf_addr, MARK_NAMED);
}

static void read_rest_of_binary(struct evidence *evidence, const struct bounds *bounds,
                                uint64_t gap_size)
{
    uint64_t code_size = 0;
    for (size_t i = 0; i < bounds->binary->section_count; i++) {
        const struct section *section = &bounds->binary->sections[i];
        if (section_is_code(section)) {
            mark(evidence, section->elf_addr, MARK_FIRST);
            code_size += section->size;
        }
    }
    for (guint i = 0; i < bounds->imports->len; i++)
        mark(evidence, g_array_index(bounds->imports, struct import, i).elf_addr, MARK_CALLED);
    bool read_all = gap_size >= code_size / WORTH_READING_ALL;
    if (read_all)
        read_known_functions(evidence, bounds);
    read_data(evidence, bounds->binary, read_all);
}

void evidence_gather(struct evidence *evidence, const struct bounds *bounds, const struct gap *gaps,
                     size_t gap_count)
{
    *evidence = (struct evidence){.code.binary = bounds->binary,
                                  .transfers = g_array_new(FALSE, FALSE, sizeof(struct transfer))};
    const struct code *code = &evidence->code;
    uint64_t gap_size = 0;
    for (size_t i = 0; i < gap_count; i++) {
        if (i && gaps[i].start / RESIDENT_CODE != gaps[i - 1].start / RESIDENT_CODE)
            binary_trim(bounds->binary);
        decode_gap(&evidence->code, gaps[i].start, gaps[i].end, gaps[i].starts_section);
    }
    if (code->count == 0)
        return;
    evidence->marks = g_new0(uint8_t, code->count);
    for (uint32_t i = 0; i < code->count; i++) {
        if (i == 0 || instruction_end(&code->items[i - 1]) != code->items[i].elf_addr)
            evidence->marks[i] |= MARK_FIRST;
        note_instruction(evidence, &code->items[i], i);
        gap_size += code->items[i].length;
    }
    mark(evidence, bounds->binary->entry, MARK_NAMED);
    read_unsized_symbols(evidence, bounds->symbols);
    read_tables(evidence);
    if (!bounds->is_piecewise)
        read_rest_of_binary(evidence, bounds, gap_size);
    mark_final_calls(evidence, bounds);
}

void evidence_release(struct evidence *evidence)
{
    code_release(&evidence->code);
    g_free(evidence->marks);
    g_array_unref(evidence->transfers);
}
