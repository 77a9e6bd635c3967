#include "libcommon/binary/code/architecture.h"

#include <elf.h>
#include <string.h>

enum { WORD = 4, SP = 31, PAGE_BITS = 12, X19_TO_X29 = 0x7ff << 19 };

static uint32_t bits(uint32_t word, unsigned low, unsigned count)
{
    return word >> low & ((1U << count) - 1);
}

static uint64_t signed_bits(uint32_t word, unsigned low, unsigned count)
{
    uint64_t sign = UINT64_C(1) << (count - 1);
    return (bits(word, low, count) ^ sign) - sign;
}

static uint64_t add_immediate(uint32_t word)
{
    return bits(word, 10, 12) << (bits(word, 22, 1) * 12);
}

struct pattern {
    uint32_t mask, value;
    uint8_t flow, role;
    uint8_t offset_low, offset_bits; // of a relative target, in words
};

static const struct pattern patterns[] = {
    {0xfc000000, 0x14000000, FLOW_JUMP, ROLE_NONE, 0, 26},          // b
    {0xfc000000, 0x94000000, FLOW_CALL, ROLE_NONE, 0, 26},          // bl
    {0xff00000e, 0x54000008, FLOW_BRANCH, ROLE_RANGE_CHECK, 5, 19}, // b.hi, b.ls
    {0xff000000, 0x54000000, FLOW_BRANCH, ROLE_NONE, 5, 19},        // b.cond
    {0x7e000000, 0x34000000, FLOW_BRANCH, ROLE_NONE, 5, 19},        // cbz, cbnz
    {0x7e000000, 0x36000000, FLOW_BRANCH, ROLE_NONE, 5, 14},        // tbz, tbnz
    {0xfefff000, 0xd61f0000, FLOW_INDIRECT_JUMP, ROLE_NONE, 0, 0},  // br, braa, ...
    {0xfefff000, 0xd63f0000, FLOW_INDIRECT_CALL, ROLE_NONE, 0, 0},  // blr, blraa, ...
    {0xfffff000, 0xd65f0000, FLOW_RETURN, ROLE_NONE, 0, 0},         // ret, retaa, retab
    {0xffe0001f, 0xd4200000, FLOW_TRAP, ROLE_NONE, 0, 0},           // brk
    {0xffffffff, 0x00000000, FLOW_TRAP, ROLE_PADDING, 0, 0},
    {0xffff0000, 0x00000000, FLOW_TRAP, ROLE_NONE, 0, 0},         // udf
    {0xffffffff, 0xd503201f, FLOW_NEXT, ROLE_PADDING, 0, 0},      // nop
    {0xffffffff, 0xd503245f, FLOW_NEXT, ROLE_ENTRY_MARK, 0, 0},   // bti c
    {0xffffffbf, 0xd503233f, FLOW_NEXT, ROLE_OPENS_FRAME, 0, 0},  // paciasp, pacibsp
    {0xffffffbf, 0xd50323bf, FLOW_NEXT, ROLE_CLOSES_FRAME, 0, 0}, // autiasp, autibsp
    {0x3bc003e0, 0x298003e0, FLOW_NEXT, ROLE_OPENS_FRAME, 0, 0},  // stp ..., [sp, #n]!
    {0x3bc003e0, 0x28c003e0, FLOW_NEXT, ROLE_CLOSES_FRAME, 0, 0}, // ldp ..., [sp], #n
    {0xfbe00fe0, 0xf8000fe0, FLOW_NEXT, ROLE_OPENS_FRAME, 0, 0},  // str ..., [sp, #n]!
    {0xfbe00fe0, 0xf84007e0, FLOW_NEXT, ROLE_CLOSES_FRAME, 0, 0}, // ldr ..., [sp], #n
    {0xff8003ff, 0xd10003ff, FLOW_NEXT, ROLE_OPENS_FRAME, 0, 0},  // sub sp, sp, #n
    {0xff8003ff, 0x910003ff, FLOW_NEXT, ROLE_CLOSES_FRAME, 0, 0}, // add sp, sp, #n
};

// Whether the low five bits name a general register that the instruction sets.
static bool writes_register(uint32_t word)
{
    bool is_arithmetic = bits(word, 26, 3) == 4 || bits(word, 25, 3) == 5;
    bool is_conditional_compare = (word & 0x1fe00000) == 0x1a400000;
    bool is_load =
        (word & 0x0e000000) == 0x08000000 && bits(word, 22, bits(word, 28, 2) == 3 ? 2 : 1) != 0;
    return (is_arithmetic && !is_conditional_compare) || is_load;
}

// An address takes several instructions: adrp for its page, then adds or a load for the rest.
static void follow_addresses(uint32_t word, struct decoder_memory *memory, struct instruction *out)
{
    unsigned destination = bits(word, 0, 5);
    uint64_t source = memory->addresses[bits(word, 5, 5)];
    uint64_t offset = signed_bits(word, 5, 19) << 2 | bits(word, 29, 2);
    uint64_t address = 0, slot = 0;
    if ((word & 0x9f000000) == 0x90000000) // adrp
        address = (((out->elf_addr >> PAGE_BITS) + offset) << PAGE_BITS) + 1;
    else if ((word & 0x9f000000) == 0x10000000) // adr
        address = (out->target = out->elf_addr + offset) + 1;
    else if ((word & 0xff800000) == 0x91000000 && source) // add
        address = (out->target = source - 1 + add_immediate(word)) + 1;
    else if ((word & 0xffc00000) == 0xf9400000 && source) // ldr
        slot = source - 1 + bits(word, 10, 12) * 8;
    if (out->target) {
        out->role = ROLE_ADDRESS;
        out->destination = destination;
    }
    memory->addresses[destination] = address;
    memory->slots[destination] = slot;
}

static void decode(const uint8_t *bytes, size_t size, struct decoder_memory *memory,
                   struct instruction *out)
{
    out->length = size < WORD ? size : WORD;
    if (size < WORD)
        return;
    uint32_t word;
    memcpy(&word, bytes, WORD);
    for (const struct pattern *row = patterns; row < patterns + sizeof patterns / sizeof *row;
         row++) {
        if ((word & row->mask) != row->value)
            continue;
        out->flow = row->flow;
        out->role = row->role;
        if (row->offset_bits)
            out->target =
                out->elf_addr + signed_bits(word, row->offset_low, row->offset_bits) * WORD;
        else if (row->flow == FLOW_INDIRECT_JUMP || row->flow == FLOW_INDIRECT_CALL)
            out->target = memory->slots[bits(word, 5, 5)];
        return;
    }
    if (writes_register(word))
        follow_addresses(word, memory, out);
}

static struct operation describe(const uint8_t *bytes, const struct instruction *instruction)
{
    uint32_t word = 0;
    memcpy(&word, bytes, instruction->length);
    struct operation operation = {
        .kind = OPERATION_SUM,
        .destination = writes_register(word) ? bits(word, 0, 5) : NO_REGISTER,
        .base = bits(word, 5, 5),
        .index = bits(word, 16, 5),
    };
    if (instruction->flow == FLOW_INDIRECT_JUMP) {
        operation.index = NO_REGISTER;
    } else if ((word & 0x7fe0ffe0) == 0x2a0003e0) { // mov
        operation.base = operation.index;
        operation.index = NO_REGISTER;
    } else if ((word & 0xffe00000) == 0x8b000000) { // add, shifted left
        operation.shift = bits(word, 10, 6);
    } else if ((word & 0xffe00000) == 0x8b200000) { // add, extended
        operation.shift = bits(word, 10, 3);
        operation.is_signed = bits(word, 15, 1);
    } else if ((word & 0x3f200c00) == 0x38200800 && bits(word, 22, 2)) { // ldr, with an index
        operation.kind = OPERATION_LOAD;
        operation.size = 1 << bits(word, 30, 2);
        operation.shift = bits(word, 12, 1) * bits(word, 30, 2);
        operation.is_signed = bits(word, 23, 1);
    } else if ((word & 0x7f00001f) == 0x7100001f) { // cmp, with a constant
        operation.kind = OPERATION_COMPARE;
        operation.value = add_immediate(word);
    } else if ((word & 0x7f00001f) == 0x6b00001f) { // cmp, with a register
        operation.kind = OPERATION_COMPARE;
        operation.value = UINT64_MAX;
    } else {
        operation.kind = OPERATION_OTHER;
    }
    return operation;
}

const struct architecture architecture_aarch64 = {
    .decode = decode,
    .describe = describe,
    .first_argument = 0,
    .callee_saved = X19_TO_X29,
    .meaningless_at_entry = X19_TO_X29,
    .entry_nop_size = WORD,
    .stack_pointer = SP,
    .entry_cfa_offset = 0,
    .ifunc_relocation = R_AARCH64_IRELATIVE,
    .relative_relocation = R_AARCH64_RELATIVE,
};
