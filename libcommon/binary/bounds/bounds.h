// The functions of a binary: where each starts and ends, and its name in the symbol table.
// Threads may share the bounds without a lock.
#pragma once

#include "libcommon/binary/symbols.h"

#include <glib.h>

#define NO_FUNCTION UINT32_MAX

// Where knowledge of a function came from, the most trusted first.
enum function_source { FROM_PLT, FROM_SYMBOL, FROM_EH_FRAME, FROM_DISCOVERY, SOURCE_COUNT };
enum { ALL_SOURCES = (1 << SOURCE_COUNT) - 1 };

// One stretch of code. A compiler may move the cold part of a function into a stretch of its own.
struct function {
    uint64_t start, end;
    const char *link_name; // NULL if unknown; of a PLT stub, that of what it calls
    uint64_t lsda;         // the table of its landing pads, or 0
    enum function_source source;
    uint32_t owner;     // the function that this is a cold part of, or its own index
    uint32_t next_part; // of the same owner, or NO_FUNCTION
};

struct bounds {
    const struct binary *binary;
    struct symbols *symbols;
    struct function *functions; // ascending and disjoint
    size_t count;
    // How many functions start below each cell of 1 << `cell_bits` bytes, from the first one's
    // start.
    uint32_t *ranks;
    size_t cell_count;
    unsigned cell_bits;
    GArray *imports;   // of struct import
    bool is_piecewise; // see gaps.h; functions FROM_DISCOVERY may then be left out
};

// `sources` has a bit for each function_source to use. `binary` must outlive the result.
struct bounds *bounds_load(const struct binary *binary, unsigned sources);
// The same functions at `elf_addrs`, of uint64_t, with their cold parts, and all that have a name.
// NULL stands for all.
struct bounds *bounds_load_around(const struct binary *binary, unsigned sources,
                                  const GArray *elf_addrs);
void bounds_free(struct bounds *bounds);
DEFINE_OWNER(bounds, bounds_free)

// The function that covers `elf_addr`, or NULL in a gap.
const struct function *bounds_find(const struct bounds *bounds, uint64_t elf_addr);
