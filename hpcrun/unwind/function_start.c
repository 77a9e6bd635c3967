// It goes back to the nearest prologue, and from there forwards past any functions without one.
// Signal-safe.
#include "hpcrun/unwind/function_start.h"

#include "libcommon/primitives/signal_safe.h"

enum {
    PAGE = 4096,
    LOOK_BACK = 64,
    PROLOGUE_SIZE = 256,
    CHECKED_INSTRUCTIONS = 300,
    SHORT_JUMP = 128,
    LONGEST_BRANCH = 1 << 16, // a longer one leads to a cold part, or to another function
};

static bool opens_frame(const struct frame_instruction *instruction)
{
    return instruction->sp_change < 0 || instruction->stack == STACK_SP_COPIED;
}

// It may follow one other instruction, such as the mark where indirect calls land.
static bool begins_with_prologue(const uint8_t *code, size_t size)
{
    struct frame_instruction first, second;
    if (!instruction_decode(code, size, &first) || first.flow != FLOW_NEXT)
        return false;
    bool may_be_second = (uintptr_t)code % FRAME_ALIGNMENT == 0 || is_entry_mark(code);
    return first.sp_change < 0 ||
           (may_be_second && instruction_decode(code + first.size, size - first.size, &second) &&
            (opens_frame(&second) || second.stack == STACK_SP_LOST));
}

// Arguments that are pushed look like a prologue, but one that leaves the frame unaligned.
static bool aligns_first_call(const uint8_t *code, size_t size)
{
    struct frame_instruction next;
    for (size_t at = 0; at < size && instruction_decode(code + at, size - at, &next);
         at += next.size) {
        if (next.flow == FLOW_CALL)
            return rule_suits_call(rule_from_prologue(code, size, at));
        if (next.flow != FLOW_NEXT && next.flow != FLOW_PADDING)
            break;
    }
    return true;
}

// Decoding falls into step within a few instructions, and then shows whether the bytes before
// `address` were only part of a longer instruction.
static bool follows_stop(uintptr_t address, readable_fn *readable)
{
    uintptr_t pc = address - LOOK_BACK;
    uintptr_t end = pc + readable(pc, LOOK_BACK + LONGEST_INSTRUCTION);
    if (end < address)
        return true;
    struct frame_instruction last = {0};
    for (; pc < address; pc += last.size) {
        const uint8_t *code = (const uint8_t *)pc;
        if (!code[0] && (pc + 1 == address || !code[1])) // as between sections
            last = (struct frame_instruction){.size = INSTRUCTION_ALIGNMENT, .flow = FLOW_PADDING};
        else if (!instruction_decode(code, end - pc, &last))
            last = (struct frame_instruction){.size = INSTRUCTION_ALIGNMENT};
    }
    return pc == address && last.flow != FLOW_NEXT && last.flow != FLOW_BRANCH;
}

static bool is_prologue(uintptr_t address, size_t known_size, readable_fn *readable)
{
    const uint8_t *code = (const uint8_t *)address;
    if (known_size < sizeof(uint32_t) || !begins_with_prologue(code, known_size) ||
        !follows_stop(address, readable))
        return false;
    struct inference ahead = rule_from_epilogue(address, false, CHECKED_INSTRUCTIONS, readable);
    if (ahead.is_sure)
        return ahead.rule.cfa_base == DWARF_SP && !(ahead.rule.flags & CFA_IS_LOADED) &&
               ahead.rule.cfa_offset == RETURN_ADDRESS_SIZE;
    return aligns_first_call(code, readable(address, PROLOGUE_SIZE));
}

static uintptr_t nearest_prologue(uintptr_t address, uintptr_t end, uintptr_t lowest,
                                  readable_fn *readable)
{
    uintptr_t readable_from = address;
    for (uintptr_t at = address & -INSTRUCTION_ALIGNMENT; at >= lowest + LONGEST_CALL;
         at -= INSTRUCTION_ALIGNMENT) {
        if (at - LONGEST_CALL < readable_from) {
            uintptr_t page = (at - LONGEST_CALL) & -PAGE;
            readable_from = page > lowest ? page : lowest;
            if (!readable(readable_from, 1))
                break;
        }
        if (may_follow_function((const uint8_t *)at) && is_prologue(at, end - at, readable))
            return at;
    }
    return 0;
}

// What is known of the function that a sweep is in.
struct sweep {
    uintptr_t start;
    uintptr_t horizon; // its branches reach this far
    bool has_frame, has_jump_table, has_returned, is_after_epilogue, is_after_call, has_stopped;
};

static void take_in(struct sweep *sweep, const struct frame_instruction *next, uintptr_t pc)
{
    bool stays = sweep->has_frame && !sweep->is_after_epilogue;
    bool is_inner =
        next->flow == FLOW_BRANCH ||
        (next->flow == FLOW_JUMP && (stays || (!sweep->has_frame && next->target < SHORT_JUMP)));
    if (is_inner && next->target < LONGEST_BRANCH && pc + next->target > sweep->horizon)
        sweep->horizon = pc + next->target;
    sweep->has_jump_table |= next->flow == FLOW_JUMP_COMPUTED && stays;
    sweep->has_frame |= opens_frame(next);
    sweep->is_after_epilogue = next->sp_change > 0;
    sweep->has_returned |= next->flow == FLOW_RETURN;
    sweep->is_after_call = next->flow == FLOW_CALL;
    sweep->has_stopped = next->flow >= FLOW_JUMP;
}

uintptr_t function_start_find(uintptr_t address, uintptr_t lowest, readable_fn *readable)
{
    uintptr_t end = address + readable(address, 2 * LONGEST_INSTRUCTION);
    uintptr_t pc = end > address ? nearest_prologue(address, end, lowest, readable) : 0;
    struct sweep sweep = {.start = pc};
    uintptr_t called = 0; // the last place up to `address` that the swept code calls
    for (struct frame_instruction next;
         pc && pc <= address && instruction_decode((const uint8_t *)pc, end - pc, &next);
         pc += next.size) {
        // Calls that never return stand last. Before the first return, padding aligns a loop.
        sweep.has_stopped |= next.flow == FLOW_PADDING && sweep.is_after_call && sweep.has_returned;
        if (next.flow == FLOW_PADDING || (next.flow == FLOW_TRAP && sweep.has_stopped))
            continue;
        if (sweep.has_stopped && pc > sweep.horizon && !sweep.has_jump_table)
            sweep = (struct sweep){.start = pc};
        uintptr_t target = pc + next.target;
        if (next.flow == FLOW_CALL && next.target > next.size && target <= address &&
            target > called)
            called = target;
        take_in(&sweep, &next, pc);
    }
    return called > sweep.start ? called : sweep.start;
}
