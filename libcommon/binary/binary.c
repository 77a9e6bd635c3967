#include "libcommon/binary/binary.h"

#include "libcommon/base/io/process_status.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/binary/segments.h"
#include "libcommon/primitives/build_id.h"

#include <gelf.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SECTIONS = 1 << 20, LARGE_SIZE = 16 << 20, MOST_RESIDENT = 32 << 20 };

static const char *machine_name(unsigned machine)
{
    static const struct {
        unsigned machine;
        const char *name;
    } names[] = {
        {EM_386, "32-bit x86"}, {EM_ARM, "32-bit Arm"},     {EM_PPC64, "POWER"},
        {EM_PPC, "PowerPC"},    {EM_RISCV, "RISC-V"},       {EM_S390, "IBM Z"},
        {EM_MIPS, "MIPS"},      {EM_CUDA, "an NVIDIA GPU"}, {EM_AMDGPU, "an AMD GPU"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].machine == machine)
            return names[i].name;
    return "an unknown processor";
}

static bool check_extent(const struct binary *binary, uint64_t offset, uint64_t size,
                         struct error *err)
{
    size_t length = binary->image.size;
    if (size == 0 || (offset <= length && size <= length - offset))
        return true;
    return error_set(err, "%s is cut short: it ends at byte %zu, but its contents reach byte %lu",
                     binary->path, length, offset + size);
}

static bool read_header(struct binary *binary, struct error *err)
{
    if (binary->image.size < SELFMAG || memcmp(binary->image.bytes, ELFMAG, SELFMAG) != 0)
        return error_set(err, "%s is not an ELF file%s", binary->path,
                         binary->image.size ? "" : ": it is empty");
    Elf64_Ehdr header;
    if (!check_extent(binary, 0, sizeof header, err))
        return false;
    memcpy(&header, binary->image.bytes, sizeof header);
    bool swapped = header.e_ident[EI_DATA] != ELFDATA2LSB;
    binary->machine = swapped ? __builtin_bswap16(header.e_machine) : header.e_machine;
    if (binary->machine != EM_X86_64 && binary->machine != EM_AARCH64)
        return error_set(err, "%s is for another machine (%s); only x86-64 and AArch64 are read",
                         binary->path, machine_name(binary->machine));
    if (swapped || header.e_ident[EI_CLASS] != ELFCLASS64)
        return error_set(err, "%s is for another machine: it is not 64-bit and little-endian",
                         binary->path);
    binary->type = header.e_type;
    binary->entry = header.e_entry;
    size_t section_count = header.e_shoff ? MAX(header.e_shnum, 1) : 0;
    return check_extent(binary, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr), err) &&
           check_extent(binary, header.e_shoff, section_count * sizeof(Elf64_Shdr), err);
}

static bool read_sections(struct binary *binary, Elf *elf, GArray *sections, struct error *err)
{
    size_t count, names_index;
    if (elf_getshdrnum(elf, &count) != 0 || elf_getshdrstrndx(elf, &names_index) != 0)
        return error_set(err, "%s is damaged: %s", binary->path, elf_errmsg(-1));
    if (count > MAX_SECTIONS)
        return error_set(err, "%s has more than %d sections", binary->path, MAX_SECTIONS);
    g_autofree uint32_t *name_offsets = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(elf, i), &header) ||
            header.sh_size > UINT64_MAX - header.sh_addr)
            return error_set(err, "%s is damaged: section %zu makes no sense", binary->path, i);
        bool stored = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL && header.sh_size;
        if (stored && !check_extent(binary, header.sh_offset, header.sh_size, err))
            return false;
        struct section section = {.bytes = stored ? binary->image.bytes + header.sh_offset : NULL,
                                  .elf_addr = header.sh_addr,
                                  .size = header.sh_size,
                                  .flags = header.sh_flags,
                                  .alignment = header.sh_addralign,
                                  .type = header.sh_type,
                                  .link = header.sh_link};
        g_array_append_val(sections, section);
        name_offsets[i] = header.sh_name;
    }
    struct section *all = (struct section *)sections->data;
    for (size_t i = 0; i < count; i++)
        all[i].name =
            section_string(names_index < count ? &all[names_index] : NULL, name_offsets[i]);
    return true;
}

static bool read_segments(struct binary *binary, Elf *elf, GArray *sections, struct error *err)
{
    binary->without_sections = sections->len == 0;
    bool found_text = false;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (!found_text && segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) {
            binary->text_start = segment.p_vaddr;
            found_text = true;
        }
        if (!binary->without_sections)
            continue;
        if (!check_extent(binary, segment.p_offset, segment.p_filesz, err))
            return false;
        segments_add_section(sections, binary->image.bytes, &segment);
    }
    return true;
}

static bool index_loaded(struct binary *binary, const GArray *sections, struct error *err)
{
    GArray *loaded = g_array_new(FALSE, FALSE, sizeof(struct section));
    uint64_t size = 0;
    for (guint i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        if (section->bytes && (section->flags & SHF_ALLOC)) {
            g_array_append_vals(loaded, section, 1);
            size += section->size;
        }
    }
    g_array_sort(loaded, address_compare);
    binary->loaded_count = loaded->len;
    binary->loaded = (struct section *)g_array_free(loaded, FALSE);
    return size / 2 <= binary->image.size ||
           error_set(err, "%s is damaged: its sections overlap", binary->path);
}

static bool read_tables(struct binary *binary, struct error *err)
{
    static gsize libelf_ready;
    if (g_once_init_enter(&libelf_ready))
        g_once_init_leave(&libelf_ready, elf_version(EV_CURRENT) + 1);
    Elf *elf = elf_memory((char *)binary->image.bytes, binary->image.size);
    if (!elf)
        return error_set(err, "%s is damaged: %s", binary->path, elf_errmsg(-1));
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct section));
    bool read = read_sections(binary, elf, sections, err) &&
                read_segments(binary, elf, sections, err) && index_loaded(binary, sections, err);
    elf_end(elf);
    if (read && binary->without_sections)
        segments_add_tables(sections, binary);
    binary->section_count = sections->len;
    binary->sections = (struct section *)g_array_free(sections, FALSE);
    return read;
}

static void read_build_id(struct binary *binary, const struct section *notes)
{
    struct cursor id = build_id_find(cursor_over(notes->bytes, notes->size), notes->alignment);
    if (id.size) {
        binary->identity.build_id_size = id.size;
        memcpy(binary->identity.build_id, id.bytes, id.size);
    }
}

static struct binary *binary_new(const char *path)
{
    struct binary *binary = g_new0(struct binary, 1);
    binary->path = g_strdup(path);
    binary->home_path = realpath(path, NULL);
    if (!binary->home_path)
        binary->home_path = g_strdup(path);
    return binary;
}

static bool read_image(struct binary *binary, struct error *err)
{
    if (!read_header(binary, err) || !read_tables(binary, err))
        return false;
    binary->identity.size = binary->image.size;
    for (size_t i = 0; i < binary->section_count; i++)
        if (binary->sections[i].type == SHT_NOTE && binary->sections[i].bytes)
            read_build_id(binary, &binary->sections[i]);
    return true;
}

struct binary *binary_open_any(const char *path, struct error *err)
{
    struct mapped_file image;
    if (!mapped_file_open(&image, path, err))
        return NULL;
    OWNED(binary) binary = binary_new(path);
    binary->image = image;
    binary->owns_image = true;
    if (!read_image(binary, err))
        return NULL;
    binary->identity.modified_ns = path_modified_ns(path);
    return g_steal_pointer(&binary);
}

static bool check_runnable(const struct binary *binary, struct error *err)
{
    if (binary->type == ET_REL)
        return error_set(err,
                         "%s is an object file; name the program or library that it is "
                         "linked into",
                         binary->path);
    if (binary->type != ET_EXEC && binary->type != ET_DYN)
        return error_set(err, "%s is neither a program nor a library", binary->path);
    for (size_t i = 0; i < binary->section_count; i++)
        if (binary->sections[i].type == SHT_NOBITS && (binary->sections[i].flags & SHF_EXECINSTR))
            return error_set(err,
                             "%s holds only debug information; name the binary that it "
                             "belongs to",
                             binary->path);
    return true;
}

struct binary *binary_open(const char *path, struct error *err)
{
    OWNED(binary) binary = binary_open_any(path, err);
    return binary && check_runnable(binary, err) ? g_steal_pointer(&binary) : NULL;
}

struct binary *binary_from_memory(const char *name, const void *bytes, size_t size,
                                  struct error *err)
{
    OWNED(binary) binary = binary_new(name);
    binary->image = (struct mapped_file){bytes, size};
    return read_image(binary, err) ? g_steal_pointer(&binary) : NULL;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    if (binary->owns_image)
        mapped_file_close(&binary->image);
    g_free(binary->sections);
    g_free(binary->loaded);
    g_free(binary->path);
    g_free(binary->home_path);
    g_free(binary);
}

static size_t resident_bytes_of_files(void)
{
    char text[128], *rest = text; // The third number counts their pages.
    process_file_read(getpid(), "statm", text, sizeof text);
    strtoul(rest, &rest, 10);
    strtoul(rest, &rest, 10);
    return *text ? strtoul(rest, NULL, 10) * getpagesize() : SIZE_MAX;
}

void binary_trim(const struct binary *binary)
{
    if (binary && binary->owns_image && binary->image.size > LARGE_SIZE &&
        resident_bytes_of_files() > MOST_RESIDENT)
        madvise((void *)binary->image.bytes, binary->image.size, MADV_DONTNEED);
}

const struct section *binary_section(const struct binary *binary, const char *name)
{
    for (size_t i = 0; i < binary->section_count; i++)
        if (binary->sections[i].bytes && strcmp(binary->sections[i].name, name) == 0)
            return &binary->sections[i];
    return NULL;
}

const struct section *binary_section_at(const struct binary *binary, uint64_t elf_addr)
{
    const struct section *section = ADDRESS_FLOOR(binary->loaded, binary->loaded_count, elf_addr);
    return section && elf_addr - section->elf_addr < section->size ? section : NULL;
}

struct cursor binary_cursor_at(const struct binary *binary, uint64_t elf_addr)
{
    const struct section *section = binary_section_at(binary, elf_addr);
    if (!section)
        return (struct cursor){.overrun = true};
    uint64_t offset = elf_addr - section->elf_addr;
    return cursor_over(section->bytes + offset, section->size - offset);
}

const char *section_string(const struct section *strings, uint64_t offset)
{
    bool valid = strings && strings->bytes && offset < strings->size &&
                 strings->bytes[strings->size - 1] == '\0';
    return valid ? (const char *)strings->bytes + offset : "";
}

const struct section *section_linked(const struct binary *binary, const struct section *section)
{
    return section->link < binary->section_count ? &binary->sections[section->link] : NULL;
}

char *build_id_text(const struct module_identity *identity)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < identity->build_id_size; i++)
        g_string_append_printf(text, "%02x", identity->build_id[i]);
    return g_string_free(text, FALSE);
}
