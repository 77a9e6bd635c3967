#include "libcommon/binary/segments.h"

#include "libcommon/primitives/eh_frame/eh_frame.h"

enum { PAGE = 4096 };

void segments_add_section(GArray *sections, const uint8_t *image, const Elf64_Phdr *segment)
{
    if (segment->p_filesz == 0 || segment->p_filesz > UINT64_MAX - segment->p_vaddr)
        return;
    struct section section = {.name = "",
                              .bytes = image + segment->p_offset,
                              .elf_addr = segment->p_vaddr,
                              .size = segment->p_filesz,
                              .alignment = segment->p_align,
                              .flags = segment->p_type == PT_LOAD ? SHF_ALLOC : 0,
                              .type = segment->p_type == PT_NOTE ? SHT_NOTE : SHT_PROGBITS};
    if (segment->p_type == PT_GNU_EH_FRAME) {
        section.name = ".eh_frame_hdr";
    } else if (segment->p_type == PT_DYNAMIC) {
        section.name = ".dynamic";
    } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
        section.name = ".text";
        section.flags |= SHF_EXECINSTR;
    }
    g_array_append_val(sections, section);
}

// Valid until the next is appended.
static const struct section *named(const GArray *sections, const char *name)
{
    struct binary view = {.sections = (struct section *)sections->data,
                          .section_count = sections->len};
    return binary_section(&view, name);
}

// Appends `table`, cut off at the end of its segment.
static void add_table(GArray *sections, const struct binary *binary, struct section table)
{
    struct cursor in = binary_cursor_at(binary, table.elf_addr);
    table.size = MIN(table.size, in.size);
    table.bytes = table.size ? in.bytes : NULL;
    g_array_append_val(sections, table);
}

static void add_frames(GArray *sections, const struct binary *binary)
{
    const struct section *header = named(sections, ".eh_frame_hdr");
    struct eh_index index;
    if (header &&
        eh_index_parse(
            &(struct eh_section){header->bytes, header->size, .address = header->elf_addr}, &index))
        add_table(sections, binary,
                  (struct section){
                      .name = ".eh_frame", .elf_addr = index.frames_address, .size = UINT64_MAX});
}

static uint64_t dynamic_value(const struct section *dynamic, uint64_t wanted)
{
    for (struct cursor in = cursor_over(dynamic->bytes, dynamic->size); cursor_left(&in);) {
        uint64_t tag = cursor_u64(&in), value = cursor_u64(&in);
        if (tag == wanted)
            return value;
    }
    return 0;
}

static void add_symbols(GArray *sections, const struct binary *binary)
{
    const struct section *dynamic = named(sections, ".dynamic");
    uint64_t symbols = dynamic ? dynamic_value(dynamic, DT_SYMTAB) : 0;
    if (!symbols)
        return;
    // Nothing states the table's size, but one of these follows it.
    static const uint64_t neighbours[] = {DT_STRTAB, DT_VERSYM, DT_HASH, DT_GNU_HASH};
    uint64_t lowest = symbols, end = UINT64_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        uint64_t address = dynamic_value(dynamic, neighbours[i]);
        if (address > symbols)
            end = MIN(end, address);
        else if (address)
            lowest = MIN(lowest, address);
    }
    // In memory the loader has added the load address. The tables begin on the first page.
    uint64_t bias = binary_section_at(binary, symbols) ? 0 : lowest / PAGE * PAGE;
    struct section strings = {.name = ".dynstr",
                              .elf_addr = dynamic_value(dynamic, DT_STRTAB) - bias,
                              .size = dynamic_value(dynamic, DT_STRSZ)};
    add_table(sections, binary, strings);
    add_table(sections, binary,
              (struct section){.name = ".dynsym",
                               .elf_addr = symbols - bias,
                               .size = end - symbols,
                               .type = SHT_DYNSYM,
                               .link = sections->len - 1});
}

void segments_add_tables(GArray *sections, const struct binary *binary)
{
    add_frames(sections, binary);
    add_symbols(sections, binary);
}
