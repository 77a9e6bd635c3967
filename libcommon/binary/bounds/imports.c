#include "libcommon/binary/bounds/imports.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/code/code.h"

enum { STUB_ALIGNMENT = 8 };

static void add_relocations(GArray *imports, const struct binary *binary,
                            const struct section *relocations, const struct symbols *symbols)
{
    const struct section *table = section_linked(binary, relocations);
    const struct section *strings = table ? section_linked(binary, table) : NULL;
    const struct section *got = binary_section(binary, ".got");
    const struct architecture *architecture = architecture_of(binary);
    for (struct cursor in = cursor_over(relocations->bytes, relocations->size); cursor_left(&in);) {
        uint64_t slot = cursor_u64(&in), info = cursor_u64(&in), addend = cursor_u64(&in);
        struct import import = {slot, 0, ""};
        Elf64_Sym entry;
        if (ELF64_R_TYPE(info) == architecture->relative_relocation) {
            import.elf_addr = got && slot - got->elf_addr < got->size ? addend : 0;
        } else if (ELF64_R_TYPE(info) == architecture->ifunc_relocation) {
            const struct symbol *resolver = symbols_at(symbols, addend);
            import.link_name = resolver ? resolver->name : "";
        } else if (ELF64_R_SYM(info) && symbol_table_read(table, ELF64_R_SYM(info), &entry)) {
            import.link_name = section_string(strings, entry.st_name);
        }
        if (import.link_name[0] || import.elf_addr)
            g_array_append_val(imports, import);
    }
}

GArray *imports_load(const struct binary *binary, const struct symbols *symbols)
{
    GArray *imports = g_array_new(FALSE, FALSE, sizeof(struct import));
    static const char *const names[] = {".rela.dyn", ".rela.plt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct section *relocations = binary_section(binary, names[i]);
        if (relocations)
            add_relocations(imports, binary, relocations, symbols);
    }
    address_sort(imports);
    return imports;
}

static bool is_indirect(const struct instruction *transfer)
{
    return transfer->flow == FLOW_INDIRECT_CALL || transfer->flow == FLOW_INDIRECT_JUMP;
}

static const struct import *import_at(const struct bounds *bounds, uint64_t slot)
{
    const struct import *import =
        ADDRESS_FLOOR((const struct import *)bounds->imports->data, bounds->imports->len, slot);
    return import && import->slot == slot ? import : NULL;
}

uint64_t imports_destination(const struct bounds *bounds, const struct instruction *transfer)
{
    if (!is_indirect(transfer))
        return transfer->target;
    const struct import *import = import_at(bounds, transfer->target);
    return import ? import->elf_addr : 0;
}

const char *imports_callee(const struct bounds *bounds, const struct instruction *transfer)
{
    const struct import *import =
        is_indirect(transfer) ? import_at(bounds, transfer->target) : NULL;
    if (import && !import->elf_addr)
        return import->link_name;
    const struct function *callee = bounds_find(bounds, imports_destination(bounds, transfer));
    return callee ? callee->link_name : NULL;
}

// Stubs differ by linker and by hardening option, but each ends with a jump and perhaps padding.
static void add_stubs_of(const struct bounds *bounds, const struct section *plt, GArray *functions)
{
    struct decoder decoder;
    decoder_start(&decoder, bounds->binary, plt->elf_addr, plt->elf_addr + plt->size);
    struct function stub = {.start = plt->elf_addr, .source = FROM_PLT};
    bool jumped = false;
    for (struct instruction next; decoder_next(&decoder, &next);) {
        if (next.role == ROLE_PADDING)
            continue;
        if (jumped && next.elf_addr % STUB_ALIGNMENT == 0) {
            stub.end = next.elf_addr;
            g_array_append_val(functions, stub);
            stub = (struct function){.start = next.elf_addr, .source = FROM_PLT};
        }
        jumped = !instruction_continues(&next);
        if (next.flow == FLOW_INDIRECT_JUMP)
            stub.link_name = imports_callee(bounds, &next);
    }
    stub.end = plt->elf_addr + plt->size;
    g_array_append_val(functions, stub);
}

void imports_add_stubs(const struct bounds *bounds, GArray *functions)
{
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct section *plt = binary_section(bounds->binary, names[i]);
        if (plt)
            add_stubs_of(bounds, plt, functions);
    }
}
