// Runs the call-frame instructions of an entry, to learn where one instruction's caller is saved.
// The CFA (canonical frame address) is the value that the stack pointer had at the call.
// Signal-safe.
#pragma once

#include "libcommon/primitives/eh_frame/eh_frame.h"

// Where the caller's value of a register is.
struct saved_register {
    enum {
        SAVED_NOWHERE,   // the register still holds it
        SAVED_UNDEFINED, // said of the return address, this ends the stack
        SAVED_AT_CFA,    // in memory at the CFA plus `offset`
        SAVED_AT_BASE,   // in memory at register `base` plus `offset`
        SAVED_IN_BASE,   // in register `base`
        SAVED_OTHERWISE,
    } where;
    uint32_t base;
    int64_t offset;
};

// Registers go by their DWARF numbers.
struct cfa_row {
    enum {
        CFA_BASE_PLUS_OFFSET,
        CFA_LOADED, // from memory at `base` plus `offset`, as in a realigned frame
        CFA_OTHERWISE,
    } kind;
    uint32_t base;
    int64_t offset;
    struct saved_register return_address, frame_pointer;
    struct saved_register stack_pointer; // described only where it is not the CFA, as in longjmp
    bool describes_result;               // register 0, which an ordinary function never saves
};

// The numbers of the registers that are followed besides the return address.
struct cfa_columns {
    uint32_t frame_pointer, stack_pointer;
};

// The row in force at `address`. False if the instructions are damaged or unknown.
bool cfa_row_at(const struct fde *fde, uint64_t address, struct cfa_columns columns,
                struct cfa_row *row);
