// How to get from a frame to its caller's, for one address. The CFA (canonical frame address) is
// the stack pointer at the call.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/arch/arch.h"
#include "libcommon/primitives/eh_frame/eh_frame.h"

enum rule_kind {
    RULE_NONE,    // the code gives no answer
    RULE_COMPACT, // by the fields below
    RULE_GENERAL, // the tables say more than the fields can
    RULE_SIGNAL,  // the kernel saved the caller's registers
    RULE_LANDING, // compact, but the frame may have been overwritten: see landing.h
    RULE_OUTERMOST,
};

enum rule_flag {
    CFA_IS_LOADED = 1,      // from where its base and offset point, as in a realigned frame
    RETURN_IN_REGISTER = 2, // `return_offset` is that register's number
    FP_SAVED = 4,           // at `fp_offset`; otherwise the caller's is still in its register
    FP_SAVED_BY_FP = 8,     // `fp_offset` counts from the frame pointer
    FP_IN_REGISTER = 16,    // `fp_offset` is that register's number
    SP_IN_REGISTER = 32, // number `sp_source`, as in longjmp; otherwise the caller's sp is the CFA
    SP_SAVED = 64,       // `sp_source` words above the CFA, as in setcontext
    FROM_CODE = 128,     // inferred from instructions, so what it finds has to be checked
};

struct rule {
    uint8_t kind, flags;
    uint8_t cfa_base; // a DWARF register number
    union {
        uint8_t sp_source;
        uint8_t words_above_loaded; // FROM_CODE: the CFA lies so far above what was loaded
    };
    int32_t cfa_offset;
    int32_t return_offset, fp_offset; // from the CFA
};

#define NO_RULE ((struct rule){.kind = RULE_NONE})

// For a function that keeps the conventional frame pointer.
#define FRAME_POINTER_RULE                                                                         \
    ((struct rule){RULE_COMPACT, FP_SAVED | FROM_CODE, DWARF_FP, {0}, 16, -8, -16})

// For a function's first instruction.
#define ENTRY_RULE                                                                                 \
    ((struct rule){RULE_COMPACT,                                                                   \
                   FROM_CODE | (RETURN_ADDRESS_SIZE ? 0 : RETURN_IN_REGISTER),                     \
                   DWARF_SP,                                                                       \
                   {0},                                                                            \
                   RETURN_ADDRESS_SIZE,                                                            \
                   RETURN_ADDRESS_SIZE ? -RETURN_ADDRESS_SIZE : DWARF_LINK,                        \
                   0})

static inline bool fits_rule(int64_t offset)
{
    return offset == (int32_t)offset;
}

// A frame lies above sp and fp, and holds its return address where a call pushes that.
static inline struct rule rule_if_sound(struct rule rule)
{
    bool by_pointer = rule.cfa_base == DWARF_SP || rule.cfa_base == DWARF_FP;
    return rule.cfa_offset >= (by_pointer ? RETURN_ADDRESS_SIZE : 0) ? rule : NO_RULE;
}

// The same rule, but its `cfa_offset` counts from the word that lies `slot` from its base.
static inline struct rule rule_with_loaded_cfa(struct rule rule, int32_t slot)
{
    rule.words_above_loaded = rule.cfa_offset / (int)sizeof(uintptr_t);
    if (rule.words_above_loaded * (int)sizeof(uintptr_t) != rule.cfa_offset)
        return NO_RULE;
    rule.flags |= CFA_IS_LOADED;
    rule.cfa_offset = slot;
    return rule;
}

// Whether a compiler would make a call from such a frame: one that is aligned, and holds its return
// address.
static inline bool rule_suits_call(struct rule rule)
{
    return !(rule.flags & RETURN_IN_REGISTER) &&
           (rule.cfa_base != DWARF_SP || rule.flags & CFA_IS_LOADED ||
            rule.cfa_offset % FRAME_ALIGNMENT == 0);
}

// From the unwind table's entry that covers `elf_addr`.
struct rule rule_from_table(const struct fde *fde, uint64_t elf_addr);

// By following a function from its first instruction to `offset`.
struct rule rule_from_prologue(const uint8_t *function, size_t size, size_t offset);

// Whether a function makes room on the stack within these first bytes.
bool prologue_moves_sp(const uint8_t *function, size_t size);

// How many of the `size` bytes from `address` on may be read.
typedef size_t readable_fn(uintptr_t address, size_t size);

struct inference {
    struct rule rule;
    bool is_sure; // otherwise the way to the return passed a call that did not suit the frame
};

// By following at most `limit` instructions from `address` to a return, wherever they jump or
// branch.
struct inference rule_from_epilogue(uintptr_t address, bool follows_call, unsigned limit,
                                    readable_fn *readable);
