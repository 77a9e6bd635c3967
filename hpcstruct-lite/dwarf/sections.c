#include "hpcstruct-lite/dwarf/sections.h"

#include "hpcstruct-lite/common/tasks.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/optional.h"

#include <glib.h>
#include <sys/mman.h>
#define ZLIB_CONST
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
    bool is_done, is_damaged;
};

struct unpacking {
    struct packed packed[SECTION_KIND_COUNT];
    uint8_t *room;
    size_t room_size;
    uint64_t last_unit;
    z_stream
        units;   // its `next_out` is NULL unless .debug_info is unpacked only as far as it is read
    GMutex lock; // of that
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

static void unpack_whole(struct packed *packed)
{
    if (packed->is_done)
        return;
    const struct cursor *in = &packed->stored;
    uLongf size = packed->size;
    if (packed->method == ELFCOMPRESS_ZLIB)
        packed->is_damaged = uncompress(packed->out, &size, in->bytes, in->size) != Z_OK;
#if HAVE_ZSTD
    else if (packed->method)
        size = ZSTD_decompress(packed->out, size, in->bytes, in->size);
#endif
    packed->is_damaged |= size != packed->size;
    packed->is_done = true;
}

// Only a whole section has a checksum, so this takes the bare stream that follows zlib's header.
static void begin_units(struct unpacking *unpacking)
{
    enum { HEADER_SIZE = 2 };
    const struct packed *packed = &unpacking->packed[DEBUG_INFO];
    if (packed->method != ELFCOMPRESS_ZLIB || packed->stored.size < HEADER_SIZE ||
        MAX(packed->size, packed->stored.size) > UINT_MAX)
        return;
    unpacking->units = (z_stream){.next_in = packed->stored.bytes + HEADER_SIZE,
                                  .avail_in = packed->stored.size - HEADER_SIZE,
                                  .next_out = packed->out};
    if (inflateInit2(&unpacking->units, -MAX_WBITS) != Z_OK)
        memory_exhausted("debug information");
}

static void unpack_units_below(struct unpacking *unpacking, uint64_t end)
{
    struct packed *packed = &unpacking->packed[DEBUG_INFO];
    z_stream *stream = &unpacking->units;
    end = MIN(end, packed->size);
    if (end <= stream->total_out || packed->is_damaged)
        return;
    stream->avail_out = end - stream->total_out;
    int status = inflate(stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        memory_exhausted("debug information");
    packed->is_damaged = stream->avail_out || status != (end < packed->size ? Z_OK : Z_STREAM_END);
}

static bool check_undamaged(const struct packed *packed, struct error *err)
{
    return !packed->is_damaged ||
           error_set(err, "compressed section %s is damaged", names[packed->kind]);
}

bool debug_sections_reach(const struct debug_sections *sections, uint64_t unit, struct error *err)
{
    enum { LONGEST_LENGTH = 12 };
    struct unpacking *unpacking = sections->unpacking;
    if (!unpacking)
        return true;
    HOLD(&unpacking->lock);
    if (!unpacking->units.next_out)
        return true;
    struct cursor in = sections->of[DEBUG_INFO];
    unpack_units_below(unpacking, MIN(unit, in.size) + LONGEST_LENGTH);
    cursor_seek(&in, unit);
    uint64_t length = cursor_u32(&in);
    cursor_take(&in, length == UINT32_MAX ? cursor_u64(&in) : length);
    unpack_units_below(unpacking, in.overrun ? in.size : in.offset);
    return check_undamaged(&unpacking->packed[DEBUG_INFO], err);
}

static void unpack_section(size_t kind, void *context)
{
    const struct debug_sections *sections = context;
    struct unpacking *unpacking = sections->unpacking;
    struct error ignored;
    if (kind == DEBUG_INFO && unpacking->units.next_out)
        debug_sections_reach(sections, unpacking->last_unit, &ignored);
    else
        unpack_whole(&unpacking->packed[kind]);
}

// Running out of memory is fatal, or a structure without lines would be written and reused.
static uint8_t *make_room(struct unpacking *unpacking, size_t size)
{
    // Faults of small pages would take a tenth as long as the unpacking.
    bool is_large = size >= HUGE_PAGE;
    unpacking->room_size = size + (is_large ? HUGE_PAGE : 1);
    uint8_t *bytes = unpacking->room = mmap(NULL, unpacking->room_size, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        memory_exhausted("debug information");
    if (!is_large)
        return bytes;
    madvise(bytes, unpacking->room_size, MADV_HUGEPAGE);
    return bytes + -(uintptr_t)bytes % HUGE_PAGE;
}

// libdw hands out a string without looking for its end.
static void drop_open_string(struct cursor *table)
{
    while (table->size && table->bytes[table->size - 1])
        table->size--;
}

bool debug_sections_find(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err)
{
    *sections = (struct debug_sections){0};
    struct packed packed[SECTION_KIND_COUNT];
    size_t size = 0;
    bool has_packed = false;
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        packed[kind] = find_section(file, kind, is_split);
        sections->of[kind] = packed[kind].stored;
        if (!can_unpack(&packed[kind], err))
            return false;
        size += packed[kind].method ? packed[kind].size : 0;
        has_packed |= packed[kind].method;
    }
    if (!has_packed)
        return true;
    struct unpacking *unpacking = sections->unpacking = g_new0(struct unpacking, 1);
    g_mutex_init(&unpacking->lock);
    uint8_t *next = make_room(unpacking, size);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        if (packed[kind].method) {
            sections->of[kind] = cursor_over(packed[kind].out = next, packed[kind].size);
            next += packed[kind].size;
        }
        unpacking->packed[kind] = packed[kind];
    }
    unpack_whole(&unpacking->packed[DEBUG_ARANGES]);
    return check_undamaged(&unpacking->packed[DEBUG_ARANGES], err);
}

bool debug_sections_unpack(struct debug_sections *sections, uint64_t last_unit, struct error *err)
{
    struct unpacking *unpacking = sections->unpacking;
    if (unpacking) {
        unpacking->last_unit = last_unit;
        if (last_unit != ALL_UNITS)
            begin_units(unpacking);
        tasks_run(SECTION_KIND_COUNT, unpack_section, sections);
    }
    for (enum section_kind kind = 0; unpacking && kind < SECTION_KIND_COUNT; kind++)
        if (!check_undamaged(&unpacking->packed[kind], err))
            return false;
    drop_open_string(&sections->of[DEBUG_STR]);
    drop_open_string(&sections->of[DEBUG_LINE_STR]);
    return true;
}

bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err)
{
    return debug_sections_find(sections, file, is_split, err) &&
           debug_sections_unpack(sections, ALL_UNITS, err);
}

void debug_sections_release(struct debug_sections *sections)
{
    struct unpacking *unpacking = sections->unpacking;
    if (!unpacking)
        return;
    inflateEnd(&unpacking->units);
    g_mutex_clear(&unpacking->lock);
    munmap(unpacking->room, unpacking->room_size);
    g_free(unpacking);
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
