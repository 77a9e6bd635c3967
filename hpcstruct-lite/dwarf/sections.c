#include "hpcstruct-lite/dwarf/sections.h"

#include "hpcstruct-lite/tasks.h"

#include <glib.h>
#include <libdeflate.h>
#include <zstd.h>

enum { COMPRESS_ZSTD = 2, MAX_RATIO = 4096, NAME_SIZE = 24 };

static const char names[SECTION_KIND_COUNT][NAME_SIZE] = {
    [DEBUG_INFO] = ".debug_info",
    [DEBUG_STR] = ".debug_str",
    [DEBUG_LINE] = ".debug_line",
    [DEBUG_TYPES] = ".debug_types",
    [DEBUG_RANGES] = ".debug_ranges",
    [DEBUG_RNGLISTS] = ".debug_rnglists",
    [DEBUG_ABBREV] = ".debug_abbrev",
    [DEBUG_ADDR] = ".debug_addr",
    [DEBUG_STR_OFFSETS] = ".debug_str_offsets",
    [DEBUG_LINE_STR] = ".debug_line_str",
    [DEBUG_ARANGES] = ".debug_aranges",
    [DEBUG_CU_INDEX] = ".debug_cu_index",
};

// A compressed section.
struct packed {
    struct cursor stored;
    enum section_kind kind;
    uint32_t method;
    uint64_t size; // once unpacked
    uint8_t *out;
    bool is_damaged;
};

// In a .dwo file, GCC gives each type a section of one name, and the code the last of them.
static const struct section *last_section(const struct binary *file, const char *name)
{
    for (size_t i = file->section_count; i--;)
        if (file->sections[i].bytes && strcmp(file->sections[i].name, name) == 0)
            return &file->sections[i];
    return NULL;
}

// `method` is 0 if the section is stored as it is.
static struct packed find_section(const struct binary *file, enum section_kind kind, bool is_split)
{
    const char *suffix = is_split && kind != DEBUG_CU_INDEX ? ".dwo" : "";
    g_autofree char *name = g_strconcat(names[kind], suffix, NULL);
    g_autofree char *old_name = g_strconcat(".z", name + 1, NULL);
    const struct section *current = last_section(file, name);
    const struct section *section = current ?: last_section(file, old_name);
    struct packed found = {.kind = kind, .stored = cursor_over("", 0)};
    if (!section)
        return found;
    struct cursor in = cursor_over(section->bytes, section->size);
    if (!current) {
        cursor_take(&in, strlen("ZLIB"));
        found.method = ELFCOMPRESS_ZLIB;
        found.size = cursor_be64(&in);
    } else if (section->flags & SHF_COMPRESSED) {
        found.method = (uint32_t)cursor_u64(&in);
        found.size = cursor_u64(&in);
        cursor_u64(&in); // The alignment.
    }
    found.stored = cursor_split(&in, cursor_left(&in));
    return found;
}

static bool make_room(struct packed *packed, struct error *err)
{
    const char *name = names[packed->kind];
    if (packed->method > COMPRESS_ZSTD)
        return error_set(err, "%s is compressed by an unknown method, number %u", name,
                         packed->method);
    if (packed->size / MAX_RATIO > packed->stored.size)
        return error_set(err, "%s claims to unpack to more than %d times its size", name,
                         MAX_RATIO);
    // The zero after it ends a string that damage has left open.
    packed->out = g_malloc0(packed->size + 1);
    return true;
}

static void unpack(size_t index, void *all)
{
    struct packed *packed = (struct packed *)all + index;
    const struct cursor *in = &packed->stored;
    if (packed->method == COMPRESS_ZSTD) {
        packed->is_damaged =
            ZSTD_decompress(packed->out, packed->size, in->bytes, in->size) != packed->size;
        return;
    }
    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    packed->is_damaged =
        !state || libdeflate_zlib_decompress(state, in->bytes, in->size, packed->out, packed->size,
                                             NULL) != LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(state);
}

// libdw hands out a string without looking for its end.
static void drop_open_string(struct cursor *strings)
{
    while (strings->size && strings->bytes[strings->size - 1])
        strings->size--;
}

bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err)
{
    *sections = (struct debug_sections){0};
    struct packed packed[SECTION_KIND_COUNT];
    size_t count = 0;
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        struct packed found = find_section(file, kind, is_split);
        if (found.method && !make_room(&found, err))
            return false;
        sections->unpacked[kind] = found.out;
        sections->of[kind] = found.method ? cursor_over(found.out, found.size) : found.stored;
        if (found.method)
            packed[count++] = found;
    }
    tasks_run(count, unpack, packed);
    for (size_t i = 0; i < count; i++)
        if (packed[i].is_damaged)
            return error_set(err, "compressed section %s is damaged", names[packed[i].kind]);
    drop_open_string(&sections->of[DEBUG_STR]);
    drop_open_string(&sections->of[DEBUG_LINE_STR]);
    return true;
}

void debug_sections_release(struct debug_sections *sections)
{
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        g_free(sections->unpacked[kind]);
}

// An ELF file in which each kind of section is empty.
struct blank_file {
    Elf64_Ehdr header;
    Elf64_Shdr null_section, sections[SECTION_KIND_COUNT], names_section;
    char no_name[NAME_SIZE], names[SECTION_KIND_COUNT][NAME_SIZE];
};

static struct blank_file blank_file = {
    .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
               .e_type = ET_DYN,
               .e_shoff = offsetof(struct blank_file, null_section),
               .e_shentsize = sizeof(Elf64_Shdr),
               .e_shnum = SECTION_KIND_COUNT + 2,
               .e_shstrndx = SECTION_KIND_COUNT + 1},
    .names_section = {.sh_type = SHT_STRTAB,
                      .sh_offset = offsetof(struct blank_file, no_name),
                      .sh_size = NAME_SIZE + sizeof names},
};

__attribute__((constructor)) static void name_blank_sections(void)
{
    memcpy(blank_file.names, names, sizeof names);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        blank_file.sections[kind] =
            (Elf64_Shdr){.sh_name = (kind + 1) * NAME_SIZE, .sh_type = SHT_PROGBITS};
}

static void fill(Elf_Data *data, struct cursor section)
{
    if (data) {
        data->d_buf = (void *)section.bytes;
        data->d_size = section.size;
    }
}

Dwarf *debug_sections_begin(const struct cursor sections[SECTION_KIND_COUNT])
{
    Elf *elf = elf_memory((char *)&blank_file, sizeof blank_file);
    // The index is for us: libdw is given one unit of a package at a time.
    for (enum section_kind kind = 0; kind < DEBUG_CU_INDEX; kind++) {
        Elf_Scn *section = elf_getscn(elf, kind + 1);
        // libdw asks for the raw data since release 0.189, and for the other before.
        fill(elf_getdata(section, NULL), sections[kind]);
        fill(elf_rawdata(section, NULL), sections[kind]);
    }
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!dwarf)
        elf_end(elf);
    return dwarf;
}

void debug_sections_end(Dwarf *dwarf)
{
    Elf *elf = dwarf_getelf(dwarf);
    dwarf_end(dwarf);
    elf_end(elf);
}
