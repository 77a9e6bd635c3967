// An ELF file as the dynamic loader has laid it out in memory.
// Nothing here takes the loader's lock, and dlopen is not wrapped: that would change its caller,
// and with it RUNPATH and $ORIGIN.
#pragma once

#include "libcommon/primitives/module_identity.h"

#include <elf.h>

// Its pointers last as long as the module stays loaded.
struct image {
    uintptr_t start, end, bias;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const char *name;  // as it was asked for; empty for the program, and where unknown
    bool is_permanent; // loaded with the program, so never unloaded
    const uint8_t *build_id;
    size_t build_id_size;
    // Differs between two images that may be of different files. Without a build id it also
    // changes with each dlclose, so that the file is looked at again.
    uint64_t fingerprint;
};

// May come before the next.
bool images_program_is_go(void);

// Notes the modules that are loaded with the program.
void images_start(void);

// Signal-safe. The image that holds `address`, in any namespace. `last_start` is where one began
// that held it before, or 0; it saves a search on glibc before 2.35.
bool image_find(uintptr_t address, uintptr_t last_start, struct image *image);

// Signal-safe. Whether `address` lies in a module that was loaded with the program.
bool image_is_permanent(uintptr_t address);

// Signal-safe. The first segment of the type that has all of `flags`, or NULL.
const Elf64_Phdr *image_segment(const struct image *image, uint32_t type, uint32_t flags);
// Signal-safe. The loaded, readable segment whose bytes from the file hold `elf_addr`, or NULL.
const Elf64_Phdr *image_segment_at(const struct image *image, uint64_t elf_addr);

static inline const Elf64_Ehdr *image_header(const struct image *image)
{
    return (const Elf64_Ehdr *)image->start;
}

// Signal-safe. How often the program has called dlclose.
extern _Atomic uint64_t images_unloads;
static inline uint64_t images_unload_count(void)
{
    return images_unloads;
}

// dlclose without counting, for a module that stays loaded.
int images_close_own_handle(void *handle);
