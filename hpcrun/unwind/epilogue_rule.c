// Runs ahead from an instruction to the end of its function, without knowing where that began.
// Signal-safe.
#include "hpcrun/unwind/rule.h"
#include "libcommon/guest/signal_safe.h"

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
    size_t offset; // of the next instruction
    struct place sp, fp;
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

struct rule rule_from_epilogue(const uint8_t *code, size_t size, size_t offset, unsigned limit)
{
    struct run run = {.offset = offset, .sp = {BY_SP, 0}, .fp = {BY_FP, 0}};
    struct run way_out = {0}; // of a loop or a dead end: the last forward branch that was not taken
    struct instruction next;
    while (limit-- && run.offset < size &&
           instruction_decode(code + run.offset, size - run.offset, &next)) {
        if (next.flow == FLOW_RETURN)
            return rule_at_return(&run);
        apply(&next, &run);
        if (next.flow == FLOW_BRANCH && next.target > 0) {
            way_out = run;
            way_out.offset += next.target;
        }
        bool is_dead_end = next.flow == FLOW_TRAP || next.flow == FLOW_JUMP_COMPUTED;
        if (way_out.offset > run.offset &&
            (is_dead_end || (next.flow == FLOW_JUMP && next.target < 0)))
            run = way_out;
        else if (is_dead_end)
            break;
        else
            run.offset += next.flow == FLOW_JUMP ? next.target : next.size;
    }
    return (struct rule){.kind = RULE_NONE};
}
