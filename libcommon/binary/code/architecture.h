// What the analysis of machine code needs from an architecture. A port supplies one of these, and
// every port is built on every host.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum flow {
    FLOW_NEXT, // also an instruction that the decoder does not know
    FLOW_CALL,
    FLOW_INDIRECT_CALL,
    FLOW_BRANCH, // conditional
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_RETURN,
    FLOW_TRAP,
};

enum role {
    ROLE_NONE,
    ROLE_PADDING,
    ROLE_ADDRESS,      // sets `destination` to `target`
    ROLE_OPENS_FRAME,  // as a prologue does
    ROLE_CLOSES_FRAME, // as an epilogue does
    ROLE_ENTRY_MARK,   // where indirect calls may land
    ROLE_RANGE_CHECK,  // a branch on an unsigned comparison
    ROLE_LINKED_JUMP,  // longer than it need be, since the assembler did not know its target
};

enum { NO_REGISTER = 0xff };
enum { FUNCTION_ALIGNMENT = 16 }; // what optimising compilers aim for

struct instruction {
    uint64_t elf_addr;
    uint64_t target; // of an indirect call or jump: where it reads its destination from, or 0
    uint8_t length;
    uint8_t flow, role; // the enums above
    uint8_t destination;
};

// As much of an instruction's meaning as it takes to find a jump table. Both kinds of arithmetic
// use the sum base + (index << shift) + value. An indirect jump computes its own destination.
struct operation {
    enum { OPERATION_OTHER, OPERATION_SUM, OPERATION_LOAD, OPERATION_COMPARE } kind;
    uint8_t destination, base, index, shift;
    uint8_t size;   // of what is loaded
    bool is_signed; // what is loaded, or the index of a sum, is sign-extended
    uint64_t value;
};

// What a decoder remembers from one instruction to the next. It starts as zeros.
struct decoder_memory {
    uint64_t addresses[32]; // by register, one more than the address that it holds
    uint64_t slots[32];     // by register, where it was loaded from
};

struct architecture {
    // Fills in `instruction`, which comes zeroed but for its address. `size` is at least 1.
    void (*decode)(const uint8_t *bytes, size_t size, struct decoder_memory *memory,
                   struct instruction *instruction);
    struct operation (*describe)(const uint8_t *bytes, const struct instruction *instruction);
    uint8_t first_argument; // the register, numbered as in an instruction
    // A bit for each register that a function must save before it writes it, and for each that
    // holds nothing of use when it starts.
    uint32_t callee_saved, meaningless_at_entry;
    uint8_t entry_nop_size; // of the nop that assembly puts where an entry mark could be, or 0
    // At a function's entry the CFA is this DWARF register plus this offset.
    uint32_t stack_pointer;
    int64_t entry_cfa_offset;
    uint32_t ifunc_relocation, relative_relocation;
};

extern const struct architecture architecture_x86_64, architecture_aarch64;
