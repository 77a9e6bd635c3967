#include "hpcstruct-lite/dwarf/sections.h"

#include "hpcstruct-lite/common/tasks.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/optional.h"

#include <glib.h>
#include <sys/mman.h>
#include <zlib.h>
#if HAVE_ZSTD
#include <zstd.h>
#endif

enum { COMPRESS_ZSTD = 2, MAX_RATIO = 4096, NAME_SIZE = 24, HUGE_PAGE = 2 << 20 };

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

// A section as the file stores it.
struct packed {
    struct cursor stored;
    enum section_kind kind;
    uint32_t method;
    uint64_t size; // once unpacked
    uint8_t *out;  // where it is unpacked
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
    if (!found.method)
        found.size = found.stored.size;
    return found;
}

static bool can_unpack(const struct packed *packed, struct error *err)
{
    const char *name = names[packed->kind];
    if (packed->method > COMPRESS_ZSTD)
        return error_set(err, "%s is compressed by an unknown method, number %u", name,
                         packed->method);
    if (packed->method == COMPRESS_ZSTD && !HAVE_ZSTD)
        return error_set(err, "unpacking %s" NEEDS_LIBRARY("libzstd"), name);
    return packed->size / MAX_RATIO <= packed->stored.size ||
           error_set(err, "%s claims to unpack to more than %d times its size", name, MAX_RATIO);
}

static void unpack(size_t index, void *all)
{
    struct packed *packed = (struct packed *)all + index;
    const struct cursor *in = &packed->stored;
    uLongf size = packed->size;
    if (packed->method == ELFCOMPRESS_ZLIB)
        packed->is_damaged = uncompress(packed->out, &size, in->bytes, in->size) != Z_OK;
#if HAVE_ZSTD
    else if (packed->method)
        size = ZSTD_decompress(packed->out, size, in->bytes, in->size);
#endif
    packed->is_damaged |= size != packed->size;
}

// Running out of memory is fatal, or a structure without lines would be written and reused.
static uint8_t *make_room(struct debug_sections *sections, size_t size)
{
    // Faults of small pages would take a tenth as long as the unpacking.
    bool is_large = size >= HUGE_PAGE;
    sections->unpacked_size = size + (is_large ? HUGE_PAGE : 1);
    uint8_t *bytes = sections->unpacked = mmap(
        NULL, sections->unpacked_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        memory_exhausted("debug information");
    if (!is_large)
        return bytes;
    madvise(bytes, sections->unpacked_size, MADV_HUGEPAGE);
    return bytes + -(uintptr_t)bytes % HUGE_PAGE;
}

static bool unpack_all(struct debug_sections *sections, struct packed *packed, struct error *err)
{
    size_t size = 0;
    bool has_packed = false;
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        if (!can_unpack(&packed[kind], err))
            return false;
        size += packed[kind].method ? packed[kind].size : 0;
        has_packed |= packed[kind].method;
    }
    if (!has_packed)
        return true;
    uint8_t *next = make_room(sections, size);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        if (packed[kind].method) {
            sections->of[kind] = cursor_over(packed[kind].out = next, packed[kind].size);
            next += packed[kind].size;
        }
    }
    tasks_run(SECTION_KIND_COUNT, unpack, packed);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        if (packed[kind].is_damaged)
            return error_set(err, "compressed section %s is damaged", names[kind]);
    return true;
}

// libdw hands out a string without looking for its end.
static void drop_open_string(struct cursor *table)
{
    while (table->size && table->bytes[table->size - 1])
        table->size--;
}

bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err)
{
    *sections = (struct debug_sections){0};
    struct packed packed[SECTION_KIND_COUNT];
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        packed[kind] = find_section(file, kind, is_split);
        sections->of[kind] = packed[kind].stored;
    }
    if (!unpack_all(sections, packed, err))
        return false;
    drop_open_string(&sections->of[DEBUG_STR]);
    drop_open_string(&sections->of[DEBUG_LINE_STR]);
    return true;
}

void debug_sections_release(struct debug_sections *sections)
{
    if (sections->unpacked)
        munmap(sections->unpacked, sections->unpacked_size);
}

uint64_t debug_sections_packed_size(const struct binary *file)
{
    uint64_t size = 0;
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        struct packed packed = find_section(file, kind, false);
        size += packed.method ? packed.size : 0;
    }
    return size;
}

// libdw reads only ELF files. This one has every section, each with one byte to start with.
static struct {
    Elf64_Ehdr file;
    Elf64_Shdr null_section, sections[SECTION_KIND_COUNT], names_section;
    char no_name[NAME_SIZE], names[SECTION_KIND_COUNT][NAME_SIZE];
} shell;

__attribute__((constructor)) static void make_shell(void)
{
    size_t names_offset = shell.no_name - (char *)&shell;
    shell.file = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shoff = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_KIND_COUNT + 2,
        .e_shstrndx = SECTION_KIND_COUNT + 1};
    shell.names_section = (Elf64_Shdr){
        .sh_type = SHT_STRTAB, .sh_offset = names_offset, .sh_size = NAME_SIZE + sizeof names};
    memcpy(shell.names, names, sizeof names);
    // The index is left out, because libdw is given one unit of a package at a time.
    for (enum section_kind kind = 0; kind < DEBUG_CU_INDEX; kind++)
        shell.sections[kind] = (Elf64_Shdr){.sh_name = (kind + 1) * NAME_SIZE,
                                            .sh_type = SHT_PROGBITS,
                                            .sh_offset = names_offset,
                                            .sh_size = 1};
}

Dwarf *debug_sections_begin(const struct cursor of[SECTION_KIND_COUNT])
{
    Elf *elf = elf_memory((char *)&shell, sizeof shell);
    for (enum section_kind kind = 0; elf && kind < DEBUG_CU_INDEX; kind++) {
        Elf_Scn *section = elf_getscn(elf, kind + 1);
        // Releases of libdw differ in which of the two they ask for.
        Elf_Data *views[] = {elf_getdata(section, NULL), elf_rawdata(section, NULL)};
        for (size_t i = 0; i < G_N_ELEMENTS(views) && views[i]; i++) {
            views[i]->d_buf = (void *)of[kind].bytes;
            views[i]->d_size = of[kind].size;
        }
    }
    Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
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
