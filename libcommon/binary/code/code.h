// Decoded machine code, of either architecture. Any bytes decode to something.
#pragma once

#include "libcommon/binary/binary.h"
#include "libcommon/binary/code/architecture.h"

#define NO_INSTRUCTION UINT32_MAX

const struct architecture *architecture_of(const struct binary *binary);

// Reads instructions one at a time.
struct decoder {
    const struct architecture *architecture;
    struct cursor in;
    size_t beyond; // how many more bytes the section has
    uint64_t start;
    struct decoder_memory memory;
};

// Decoding stops at `end`, or at the end of the section.
void decoder_start(struct decoder *decoder, const struct binary *binary, uint64_t start,
                   uint64_t end);
bool decoder_next(struct decoder *decoder, struct instruction *instruction);

// Instructions in ascending order, perhaps with gaps. Start from {.binary = ...}.
struct code {
    const struct binary *binary;
    struct instruction *items;
    uint32_t count, capacity;
};

// The range must lie above all that `code` holds.
void code_append(struct code *code, uint64_t start, uint64_t end);
void code_release(struct code *code);

// The index of the instruction that holds `elf_addr`, or that starts there; else NO_INSTRUCTION.
uint32_t code_holding(const struct code *code, uint64_t elf_addr);
uint32_t code_starting_at(const struct code *code, uint64_t elf_addr);

struct operation code_describe(const struct code *code, uint32_t index);

// Whether the frame was taken down just before instruction `index`.
bool code_follows_epilogue(const struct code *code, uint32_t index);

static inline uint64_t instruction_end(const struct instruction *instruction)
{
    return instruction->elf_addr + instruction->length;
}

// Whether the instruction after it can run next. A call counts as returning.
static inline bool instruction_continues(const struct instruction *instruction)
{
    return instruction->flow <= FLOW_BRANCH;
}

static inline bool instruction_is_call(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
}

// Whether it is a direct jump, conditional or not.
static inline bool instruction_is_branch(const struct instruction *instruction)
{
    return instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
}
