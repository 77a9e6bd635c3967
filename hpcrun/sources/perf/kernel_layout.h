// Moves the kernel's addresses to made-up ones that depend only on which kernel and which modules
// are loaded. So alike hosts share one list of symbols, and it does not tell where the kernel lies.
#pragma once

#include <stdint.h>
#include <stdio.h>

// An address in a module beyond this many has no name.
enum { KERNEL_PART_MAX = 1024, KERNEL_NOWHERE = 1 };

struct kernel_layout {
    uint64_t identity; // equal where the made-up addresses are
    size_t count;
    struct kernel_part {
        uint64_t start, size, name_hash;
    } parts[KERNEL_PART_MAX];
};

// `build` tells kernels apart. `modules` is /proc/modules, or NULL.
void kernel_layout_init(struct kernel_layout *layout, const char *build, uint64_t text_start,
                        FILE *modules);

// Signal-safe. KERNEL_NOWHERE, which is below all others, for an address outside the known parts.
uint64_t kernel_layout_place(const struct kernel_layout *layout, uint64_t address);
