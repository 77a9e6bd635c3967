// An ELF program or library for x86-64 or AArch64, whichever machine reads it.
// It holds no descriptor and never changes once open, so threads share it without a lock.
#pragma once

#include "libcommon/guest/module_identity.h"
#include "libcommon/io/cleanup.h"
#include "libcommon/io/mapped_file.h"

#include <elf.h>

struct section {
    const char *name;
    const uint8_t *bytes; // NULL if the file holds none
    uint64_t elf_addr, size, flags, entry_size;
    uint32_t type, link;
};

struct binary {
    char *path;      // of the file that was opened
    char *home_path; // where it was built or installed; its debug file is looked for from there
    struct module_identity identity;
    uint16_t machine; // EM_X86_64 or EM_AARCH64
    bool relocatable;
    uint64_t entry;      // 0 if it has none
    uint64_t text_start; // of the first executable segment
    // A file without section headers gets a ".text" for each executable segment, and so on.
    struct section *sections;
    size_t section_count;
    struct mapped_file image;
    bool owns_image;
};

// The error names the cause: not ELF, cut short, for another machine, not linked yet.
struct binary *binary_open(const char *path, struct error *err);
// `bytes` must outlive the result.
struct binary *binary_from_memory(const char *name, const void *bytes, size_t size,
                                  struct error *err);
void binary_close(struct binary *binary);
DEFINE_OWNER(binary, binary_close)

// The first section of that name whose bytes are in the file, or NULL.
const struct section *binary_section(const struct binary *binary, const char *name);
// The loaded section that holds `elf_addr` and whose bytes are in the file, or NULL.
const struct section *binary_section_at(const struct binary *binary, uint64_t elf_addr);
// The `size` bytes that are loaded at `elf_addr`, or NULL.
const uint8_t *binary_bytes_at(const struct binary *binary, uint64_t elf_addr, uint64_t size);

static inline bool section_is_code(const struct section *section)
{
    return section->bytes && section->size && (section->flags & SHF_ALLOC) &&
           (section->flags & SHF_EXECINSTR);
}
