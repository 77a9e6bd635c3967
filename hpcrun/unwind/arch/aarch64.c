// The meaning of the few AArch64 instructions that shape a frame.
// Signal-safe.
#include "hpcrun/unwind/arch/arch.h"

#ifdef __aarch64__
#include "libcommon/primitives/cursor.h"
#include "libcommon/primitives/signal_safe.h"

enum { INSTRUCTION_SIZE = 4, PLT_REGISTER = 17 };

static uint32_t field(uint32_t word, unsigned lowest, unsigned width)
{
    return word >> lowest & ((1U << width) - 1);
}

static int64_t signed_field(uint32_t word, unsigned lowest, unsigned width)
{
    return (int32_t)(word << (32 - lowest - width)) >> (32 - width);
}

// BR, BLR and RET, with or without authentication.
static void find_register_flow(uint32_t word, struct frame_instruction *out)
{
    enum { BRANCH, BRANCH_AND_LINK };
    uint32_t operation = field(word, 21, 2);
    if (operation == BRANCH_AND_LINK)
        out->flow = FLOW_CALL;
    else if (operation == BRANCH && field(word, 5, 5) != PLT_REGISTER)
        out->flow = FLOW_JUMP_COMPUTED;
    else
        out->flow = FLOW_RETURN;
}

static void find_flow(uint32_t word, struct frame_instruction *out)
{
    if ((word & 0x7c000000) == 0x14000000) { // B, BL
        out->flow = word >> 31 ? FLOW_CALL : FLOW_JUMP;
        out->target = signed_field(word, 0, 26) * INSTRUCTION_SIZE;
    } else if (word >> 24 == 0x54 || (word & 0x7c000000) == 0x34000000) { // B.cond, CBZ, TBZ
        out->flow = FLOW_BRANCH;
        out->target = signed_field(word, 5, field(word, 25, 1) ? 14 : 19) * INSTRUCTION_SIZE;
    } else if ((word & 0xfe9f0000) == 0xd61f0000) {
        find_register_flow(word, out);
    } else if (word >> 16 == 0 || (word & 0xffe0001f) == 0xd4200000) { // UDF, BRK
        out->flow = FLOW_TRAP;
    } else if (word == 0xd503201f) {
        out->flow = FLOW_PADDING;
    }
}

static void note_transfer(uint32_t word, uint32_t number, int64_t offset,
                          struct frame_instruction *out)
{
    struct transfer transfer = {field(word, 22, 1) ? TRANSFER_RESTORE : TRANSFER_SAVE, offset};
    if (number == DWARF_FP)
        out->fp = transfer;
    else if (number == DWARF_LINK)
        out->link = transfer;
}

enum { POST_INDEXED = 1, PRE_INDEXED = 3 };

// Returns the offset from sp at which the access happens.
static int64_t apply_indexing(uint32_t mode, int64_t offset, struct frame_instruction *out)
{
    if (mode == POST_INDEXED || mode == PRE_INDEXED)
        out->sp_change = offset;
    return mode == POST_INDEXED ? 0 : offset;
}

static void find_stack_access(uint32_t word, struct frame_instruction *out)
{
    bool is_vector = field(word, 26, 1);
    uint32_t size = word >> 30, first = field(word, 0, 5);
    if ((word & 0x3a000000) == 0x28000000) { // LDP, STP
        int64_t scale = 4 << (is_vector ? size : size / 2);
        int64_t offset = apply_indexing(field(word, 23, 2), signed_field(word, 15, 7) * scale, out);
        if (!is_vector && scale == 8) {
            note_transfer(word, first, offset, out);
            note_transfer(word, field(word, 10, 5), offset + 8, out);
        }
    } else if ((word & 0x3b200000) == 0x38000000) { // LDR, STR with a signed offset
        int64_t offset = apply_indexing(field(word, 10, 2), signed_field(word, 12, 9), out);
        if (!is_vector && size == 3)
            note_transfer(word, first, offset, out);
    } else if ((word & 0xff800000) == 0xf9000000) { // LDR, STR with a scaled one
        note_transfer(word, first, field(word, 10, 12) * 8, out);
    }
}

static void find_frame_effect(uint32_t word, struct frame_instruction *out)
{
    uint32_t to = field(word, 0, 5), from = field(word, 5, 5);
    if ((word & 0xbf800000) == 0x91000000) { // ADD, SUB with a constant
        int64_t amount = (int64_t)field(word, 10, 12) << 12 * field(word, 22, 1);
        out->distance = field(word, 30, 1) ? -amount : amount;
        if (to == DWARF_SP && from == DWARF_SP)
            out->sp_change = out->distance;
        else if (to == DWARF_SP)
            out->stack = from == DWARF_FP ? STACK_SP_FROM_FP : STACK_SP_LOST;
        else if (to == DWARF_FP && from == DWARF_SP)
            out->stack = STACK_FP_FROM_SP;
    } else if ((word & 0xbfe00000) == 0x8b200000 || (word & 0xff800000) == 0x92000000 ||
               (word & 0xffa0f800) == 0x04205000) { // ADD, SUB of a register; AND; ADDVL
        if (to == DWARF_SP)
            out->stack = STACK_SP_LOST;
    } else if (from == DWARF_SP) {
        find_stack_access(word, out);
    }
}

// A large frame is made or removed by MOVZ to a scratch register, then SUB or ADD.
static void find_large_adjustment(uint32_t word, struct frame_instruction *out)
{
    enum { FIRST_SCRATCH = 9 };
    uint32_t to = field(word, 0, 5);
    if ((word & 0xffe00000) == 0xd2800000 && to >= FIRST_SCRATCH && to <= PLT_REGISTER) {
        out->stack = STACK_CONSTANT;
        out->copy = to;
        out->distance = field(word, 5, 16);
    } else if ((word & 0xbfe0ffff) == 0x8b2063ff) {
        out->stack = STACK_SP_BY_CONSTANT;
        out->copy = field(word, 16, 5);
        out->distance = field(word, 30, 1) ? -1 : 1;
    }
}

bool instruction_decode(const uint8_t *code, size_t size, struct frame_instruction *instruction)
{
    struct cursor in = cursor_over(code, size);
    uint32_t word = cursor_u32(&in);
    *instruction = (struct frame_instruction){.size = INSTRUCTION_SIZE};
    find_flow(word, instruction);
    find_frame_effect(word, instruction);
    find_large_adjustment(word, instruction);
    return !in.overrun;
}

enum call_kind call_ending(const uint8_t code[LONGEST_CALL])
{
    struct frame_instruction call;
    instruction_decode(code + LONGEST_CALL - INSTRUCTION_SIZE, INSTRUCTION_SIZE, &call);
    return call.flow != FLOW_CALL ? NOT_A_CALL : call.target ? CALL_BY_NAME : CALL_BY_POINTER;
}

bool may_follow_function(const uint8_t *code)
{
    struct frame_instruction last;
    instruction_decode(code - INSTRUCTION_SIZE, INSTRUCTION_SIZE, &last);
    return last.flow != FLOW_NEXT && last.flow != FLOW_BRANCH;
}

bool is_entry_mark(const uint8_t code[sizeof(uint32_t)])
{
    struct cursor in = cursor_over(code, INSTRUCTION_SIZE);
    uint32_t word = cursor_u32(&in);
    return (word & ~0xc0U) == 0xd503241f || (word & ~0x40U) == 0xd503233f; // BTI; PACIxSP
}

// mov x0, #0; bl _exit. Only in Boost does that stand where a function returns without a call.
bool is_fiber_exit(const uint8_t code[FIBER_EXIT_SIZE])
{
    struct cursor in = cursor_over(code, FIBER_EXIT_SIZE);
    return cursor_u32(&in) == 0xd2800000 && cursor_u32(&in) >> 26 == 0x25;
}

bool is_signal_return(const uint8_t code[SIGNAL_RETURN_SIZE])
{
    static const uint32_t rt_sigreturn[] = {0xd2801168, 0xd4000001};
    return memcmp(code, rt_sigreturn, sizeof rt_sigreturn) == 0;
}
#endif
