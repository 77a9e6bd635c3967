// What the kernel says is mapped at an address. It reads /proc, so it is for rare questions.
// Signal-safe.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct memory_area {
    uintptr_t start, end;
    uintptr_t file_start; // where the first byte of its file is mapped, or 0
    uint64_t inode;
    bool is_deleted;     // or replaced: `path` no longer leads to this file
    char path[PATH_MAX]; // absolute, or empty, or a name such as [vdso]
    char buffer[2 * PATH_MAX];
};

// False if nothing is mapped there, or /proc cannot be read.
bool memory_map_find(uintptr_t address, struct memory_area *area);
// The first mapped file whose path ends so.
bool memory_map_find_named(const char *ending, struct memory_area *area);

// As memory_map_find without reading through every mapping before it, for one that has exactly
// these bounds and a file that still exists. It sets the bounds and the path only.
bool memory_map_find_file(uintptr_t start, uintptr_t end, struct memory_area *area);
