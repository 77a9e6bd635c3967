// What a binary says about the code that no known function covers: who calls it, who jumps there,
// and who takes its address.
#pragma once

#include "libcommon/binary/bounds/gaps.h"
#include "libcommon/binary/code/code.h"

// Bits that describe an instruction.
enum evidence_mark {
    MARK_FIRST = 1, // the first of a gap that is not padding
    MARK_NAMED = 2, // a symbol or the ELF header points there
    MARK_CALLED = 4,
    MARK_TAKEN = 8,   // its address is in an instruction
    MARK_STORED = 16, // its address is in data
    MARK_CASE = 32,   // a jump table leads there
    MARK_JUMPED_TO = 64,
    MARK_FINAL = 128,                                     // a call that does not return
    MARK_CERTAIN = MARK_FIRST | MARK_NAMED | MARK_CALLED, // a function starts there
};

// A jump, a branch, or one case of a jump table, into the gaps.
struct transfer {
    uint64_t source_addr;
    uint32_t source; // NO_INSTRUCTION if it lies in a known function
    uint32_t target;
};

struct evidence {
    struct code code; // of the gaps
    uint8_t *marks;
    GArray *transfers;
};

// For all the gaps, or for one piece if the bounds are piecewise: then nothing outside it is read.
void evidence_gather(struct evidence *evidence, const struct bounds *bounds, const struct gap *gaps,
                     size_t gap_count);
void evidence_release(struct evidence *evidence);
