// Asks the kernel whether memory can be read, so that a wild address never faults.
// Signal-safe. Each page costs a system call.
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// No port has smaller pages.
enum { SMALLEST_PAGE = 4096 };

static inline uintptr_t page_floor(uintptr_t address)
{
    return address & -(uintptr_t)SMALLEST_PAGE;
}

// How many of the `size` bytes from `address` on can be read.
size_t readable_bytes(uintptr_t address, size_t size);

static inline bool is_readable(uintptr_t address, size_t size)
{
    return readable_bytes(address, size) == size;
}

static inline bool is_elf_header(uintptr_t address)
{
    return is_readable(address, SELFMAG) && !memcmp((const void *)address, ELFMAG, SELFMAG);
}
