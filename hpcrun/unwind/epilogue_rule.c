// Runs ahead from an instruction to the end of its function, without knowing where that began.
// Signal-safe.
#include "hpcrun/unwind/rule.h"
#include "libcommon/primitives/signal_safe.h"

// An address in terms of the sp or the fp that the run started with.
struct place {
    enum { NOWHERE, BY_SP, BY_FP } base;
    int64_t offset;
};

struct saved_value {
    struct place stored_at;     // the run itself has put it there
    struct place restored_from; // it was there before
};

struct run {
    uintptr_t pc; // of the next instruction
    struct place sp, fp;
    struct constant constant;
    struct saved_value saved_fp, saved_link;
};

static struct place moved(struct place place, int64_t distance)
{
    return (struct place){place.base, place.offset + distance};
}

static void apply_transfer(struct transfer transfer, struct place sp, struct saved_value *value)
{
    struct place place = moved(sp, transfer.offset);
    if (transfer.direction == TRANSFER_SAVE)
        value->stored_at = place;
    else if (transfer.direction == TRANSFER_RESTORE)
        value->restored_from =
            place.base == value->stored_at.base && place.offset == value->stored_at.offset
                ? (struct place){NOWHERE, 0}
                : place;
}

static void apply(const struct instruction *instruction, struct run *run)
{
    if (instruction->stack == STACK_SP_FROM_FP)
        run->sp = moved(run->fp, instruction->distance);
    else if (instruction->stack == STACK_FP_FROM_SP)
        run->fp = moved(run->sp, instruction->distance);
    else if (instruction->stack == STACK_SP_LOST)
        run->sp.base = NOWHERE;
    apply_transfer(instruction->fp, run->sp, &run->saved_fp);
    apply_transfer(instruction->link, run->sp, &run->saved_link);
    run->sp.offset += instruction->sp_change;
}

static struct rule rule_at_return(const struct run *run)
{
    struct place cfa = moved(run->sp, RETURN_ADDRESS_SIZE), fp = run->saved_fp.restored_from;
    struct place link = RETURN_ADDRESS_SIZE ? run->sp : run->saved_link.restored_from;
    if (!cfa.base || cfa.offset < RETURN_ADDRESS_SIZE || !fits_rule(cfa.offset) ||
        (fp.base && fp.base != cfa.base) || (link.base && link.base != cfa.base))
        return (struct rule){.kind = RULE_NONE};
    return (struct rule){
        .kind = RULE_COMPACT,
        .flags = FROM_CODE | (fp.base ? FP_SAVED : 0) | (link.base ? 0 : RETURN_IN_REGISTER),
        .cfa_base = cfa.base == BY_FP ? DWARF_FP : DWARF_SP,
        .cfa_offset = cfa.offset,
        .return_offset = link.base ? link.offset - cfa.offset : DWARF_LINK,
        .fp_offset = fp.base ? fp.offset - cfa.offset : 0,
    };
}

struct code_window {
    readable_fn *readable;
    uintptr_t start;
    size_t size;
};

static bool fetch(struct code_window *window, uintptr_t pc, struct instruction *instruction)
{
    enum { WINDOW_SIZE = 1024 };
    if (pc - window->start >= window->size ||
        window->size - (pc - window->start) < LONGEST_INSTRUCTION) {
        window->start = pc;
        window->size = window->readable(pc, WINDOW_SIZE);
    }
    size_t left = window->size - (pc - window->start);
    return left && instruction_decode((const uint8_t *)pc, left, instruction);
}

// A call that never returns is mostly followed by the padding before the next function.
static bool ends_function(struct code_window *window, uintptr_t after_call)
{
    struct instruction next;
    return !fetch(window, after_call, &next) || next.flow == FLOW_PADDING;
}

struct rule rule_from_epilogue(uintptr_t address, unsigned limit, readable_fn *readable)
{
    struct code_window window = {.readable = readable};
    struct run run = {.pc = address, .sp = {BY_SP, 0}, .fp = {BY_FP, 0}};
    struct run way_out = {0}; // of a loop or a dead end: the last forward branch that was not taken
    struct instruction next;
    while (limit-- && fetch(&window, run.pc, &next)) {
        if (next.flow == FLOW_RETURN)
            return rule_at_return(&run);
        instruction_resolve(&next, &run.constant);
        apply(&next, &run);
        if (next.flow == FLOW_BRANCH && next.target > 0) {
            way_out = run;
            way_out.pc += next.target;
        }
        bool is_dead_end = next.flow == FLOW_TRAP || next.flow == FLOW_JUMP_COMPUTED ||
                           (next.flow == FLOW_CALL && ends_function(&window, run.pc + next.size));
        if (way_out.pc > run.pc && (is_dead_end || (next.flow == FLOW_JUMP && next.target < 0)))
            run = way_out;
        else if (is_dead_end)
            break;
        else
            run.pc += next.flow == FLOW_JUMP ? next.target : next.size;
    }
    return (struct rule){.kind = RULE_NONE};
}
