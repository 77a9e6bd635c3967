// The instructions of the hot loops, each with its cost.
#pragma once

#include "libcommon/analysis/views/loop_costs.h"

struct listed_instruction {
    uint64_t elf_addr;
    const char *text;
    const char *path;           // of its source, or NULL
    const struct db_file *file; // the same, if the database knows it
    uint32_t line;
    const char *stride; // of its access to memory, or NULL
    double cost;
};

// One copy of a loop, without its inner loops.
struct listed_loop {
    struct loop_profile profile;
    double cost;
    guint first, end; // of its instructions
};

struct disassembly {
    GArray *loops; // costliest first
    GArray *instructions;
    GStringChunk *texts;
};

// The loops whose own instructions cost at least that share. A loop's cost is the query's, and is
// shared among its instructions as in the whole run.
struct disassembly *disassembly_compute(const struct loop_costs *loops, double min_percent);
void disassembly_free(struct disassembly *disassembly);
DEFINE_OWNER(disassembly, disassembly_free)

enum { HOT_LOOP_PERCENT = 1 };
