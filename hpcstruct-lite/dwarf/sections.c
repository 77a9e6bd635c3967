#include "hpcstruct-lite/dwarf/sections.h"

#include "hpcstruct-lite/common/tasks.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/optional.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#if HAVE_ZSTD
#include <zstd.h>
#endif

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
    if (!packed->method)
        memcpy(packed->out, in->bytes, size);
    else if (packed->method == ELFCOMPRESS_ZLIB)
        packed->is_damaged = uncompress(packed->out, &size, in->bytes, in->size) != Z_OK;
#if HAVE_ZSTD
    else
        size = ZSTD_decompress(packed->out, size, in->bytes, in->size);
#endif
    packed->is_damaged |= size != packed->size;
}

// How the ELF files that we make begin. Their sections follow.
struct headers {
    Elf64_Ehdr file;
    Elf64_Shdr null_section, sections[SECTION_KIND_COUNT], names_section;
    char no_name[NAME_SIZE], names[SECTION_KIND_COUNT][NAME_SIZE];
};

static void write_headers(const struct debug_sections *sections)
{
    struct headers *headers = (struct headers *)sections->image.bytes;
    *headers = (struct headers){
        .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_version = EV_CURRENT,
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_shoff = offsetof(struct headers, null_section),
                 .e_shentsize = sizeof(Elf64_Shdr),
                 .e_shnum = SECTION_KIND_COUNT + 2,
                 .e_shstrndx = SECTION_KIND_COUNT + 1},
        .names_section = {.sh_type = SHT_STRTAB,
                          .sh_offset = offsetof(struct headers, no_name),
                          .sh_size = NAME_SIZE + sizeof names},
    };
    memcpy(headers->names, names, sizeof names);
    // The index is left out, because libdw is given one unit of a package at a time.
    for (enum section_kind kind = 0; kind < DEBUG_CU_INDEX; kind++)
        headers->sections[kind] =
            (Elf64_Shdr){.sh_name = (kind + 1) * NAME_SIZE,
                         .sh_type = SHT_PROGBITS,
                         .sh_offset = sections->of[kind].bytes - sections->image.bytes,
                         .sh_size = sections->of[kind].size};
}

static size_t whole_pages(size_t size)
{
    return size + -size % getpagesize();
}

// Running out of memory is fatal, or a structure without lines would be written and reused.
static void *mapped(void *result)
{
    if (result == MAP_FAILED)
        memory_exhausted("debug information");
    return result;
}

static struct debug_image image_new(size_t size, int sharing)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    return (struct debug_image){mapped(bytes), size, .is_owned = true};
}

static bool image_holds(const struct debug_image *image, struct cursor section)
{
    return (uintptr_t)section.bytes - (uintptr_t)image->bytes < image->size;
}

void debug_sections_gather(struct debug_sections *sections, const struct debug_sections *common)
{
    struct debug_image tail = common ? common->image : (struct debug_image){0};
    size_t own_size = sizeof(struct headers);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        own_size += image_holds(&tail, sections->of[kind]) ? 0 : sections->of[kind].size;
    own_size = whole_pages(own_size);
    sections->image = image_new(own_size + tail.size, common ? MAP_PRIVATE : MAP_SHARED);
    uint8_t *next = sections->image.bytes + sizeof(struct headers);
    uint8_t *tail_start = sections->image.bytes + own_size;
    // Given an old size of 0, mremap maps shared memory a second time.
    if (common)
        mapped(mremap(tail.bytes, 0, tail.size, MREMAP_MAYMOVE | MREMAP_FIXED, tail_start));
    for (struct cursor *of = sections->of; of < sections->of + SECTION_KIND_COUNT; of++) {
        if (image_holds(&tail, *of)) {
            *of = cursor_over(tail_start + (of->bytes - tail.bytes), of->size);
        } else {
            *of = cursor_over(of->size ? memcpy(next, of->bytes, of->size) : next, of->size);
            next += of->size;
        }
    }
    write_headers(sections);
}

// libdw hands out a string without looking for its end. Returns whether there was an open one.
static bool drop_open_strings(struct debug_sections *sections)
{
    struct cursor *tables[] = {&sections->of[DEBUG_STR], &sections->of[DEBUG_LINE_STR]};
    bool has_dropped = false;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (; tables[i]->size && tables[i]->bytes[tables[i]->size - 1]; tables[i]->size--)
            has_dropped = true;
    return has_dropped;
}

static bool unpack_all(struct debug_sections *sections, struct packed *packed, struct error *err)
{
    size_t size = sizeof(struct headers);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        if (!can_unpack(&packed[kind], err))
            return false;
        size += packed[kind].size;
    }
    sections->image = image_new(size, MAP_PRIVATE);
    uint8_t *next = sections->image.bytes + sizeof(struct headers);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; next += packed[kind++].size)
        sections->of[kind] = cursor_over(packed[kind].out = next, packed[kind].size);
    tasks_run(SECTION_KIND_COUNT, unpack, packed);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        if (packed[kind].is_damaged)
            return error_set(err, "compressed section %s is damaged", names[kind]);
    drop_open_strings(sections);
    write_headers(sections);
    return true;
}

static bool has_compressed_section(const struct binary *file)
{
    for (size_t i = 0; i < file->section_count; i++)
        if (file->sections[i].flags & SHF_COMPRESSED ||
            g_str_has_prefix(file->sections[i].name, ".zdebug"))
            return true;
    return false;
}

bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err)
{
    *sections = (struct debug_sections){
        .image = {.bytes = (uint8_t *)file->image.bytes, .size = file->image.size}};
    struct packed packed[SECTION_KIND_COUNT];
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        packed[kind] = find_section(file, kind, is_split);
        sections->of[kind] = packed[kind].stored;
    }
    bool serves_as_it_is = !has_compressed_section(file) && !drop_open_strings(sections);
    return serves_as_it_is || unpack_all(sections, packed, err);
}

void debug_sections_release(struct debug_sections *sections)
{
    if (sections->image.is_owned)
        munmap(sections->image.bytes, sections->image.size);
}

Dwarf *debug_sections_begin(const struct debug_sections *sections)
{
    Elf *elf = elf_memory((char *)sections->image.bytes, sections->image.size);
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
