// An ELF program or library for x86-64 or AArch64, whichever machine reads it.
// It holds no descriptor and never changes once open, so threads share it without a lock.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/mapped_file.h"
#include "libcommon/primitives/cursor.h"
#include "libcommon/primitives/module_identity.h"

#include <elf.h>
#include <sys/stat.h>

struct section {
    uint64_t elf_addr, size, flags, alignment;
    const char *name;
    const uint8_t *bytes; // NULL if the file holds none
    uint32_t type, link;
};

struct binary {
    char *path;      // of the file that was opened
    char *home_path; // where it was built or installed; its debug file is looked for from there
    struct module_identity identity;
    uint16_t machine;      // EM_X86_64 or EM_AARCH64
    uint16_t type;         // ET_EXEC, or ET_DYN if it can be loaded anywhere
    uint64_t entry;        // 0 if it has none
    uint64_t text_start;   // of the first executable segment
    bool without_sections; // it has no section headers, so `sections` come from its segments
    struct section *sections;
    size_t section_count;
    struct section *loaded; // copies of those that binary_section_at finds, ascending
    size_t loaded_count;
    struct mapped_file image;
    bool owns_image;
};

// The error names the cause: not ELF, cut short, for another machine, not linked yet.
struct binary *binary_open(const char *path, struct error *err);
// Also accepts an ELF file that is neither program nor library, as debug files can be.
struct binary *binary_open_any(const char *path, struct error *err);
// Likewise. `bytes` must outlive the result.
struct binary *binary_from_memory(const char *name, const void *bytes, size_t size,
                                  struct error *err);
void binary_close(struct binary *binary);
DEFINE_OWNER(binary, binary_close)

// Reading a byte makes the pages around it resident too. Once the process holds many, this gives
// back those of a large binary. Pointers into them stay valid. Accepts NULL.
void binary_trim(const struct binary *binary);

// The first section of that name whose bytes are in the file, or NULL.
const struct section *binary_section(const struct binary *binary, const char *name);
// The loaded section that holds `elf_addr` and whose bytes are in the file, or NULL.
const struct section *binary_section_at(const struct binary *binary, uint64_t elf_addr);
// The bytes from `elf_addr` to the end of that section; already overrun if there is none.
struct cursor binary_cursor_at(const struct binary *binary, uint64_t elf_addr);

static inline bool binary_has_dwarf(const struct binary *binary)
{
    return binary_section(binary, ".debug_info") || binary_section(binary, ".zdebug_info");
}

static inline bool section_is_code(const struct section *section)
{
    return section->bytes && section->size && (section->flags & SHF_ALLOC) &&
           (section->flags & SHF_EXECINSTR);
}

// The string at `offset` in a string table, or "" if there is none. `strings` may be NULL.
const char *section_string(const struct section *strings, uint64_t offset);
// The section that `section` links to, or NULL.
const struct section *section_linked(const struct binary *binary, const struct section *section);

// The build id in hexadecimal; empty if there is none. Free with g_free.
char *build_id_text(const struct module_identity *identity);

static inline int64_t file_modified_ns(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec);
}

// 0 if there is no such file.
static inline int64_t path_modified_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? file_modified_ns(&status) : 0;
}
