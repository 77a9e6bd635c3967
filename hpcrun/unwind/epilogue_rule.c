// Runs ahead from an instruction to a return, without knowing where the function began.
// Signal-safe.
#include "hpcrun/unwind/rule.h"
#include "libcommon/primitives/signal_safe.h"

enum { NOWHERE = 0xff, MAX_BRANCHES = 16, MET_SLOTS = 128 };

// An address in terms of the registers that the run started with: `base` + `offset`, or if it is
// loaded, the word at `base` + `slot`, plus `offset`.
struct place {
    uint8_t base; // a DWARF number, or NOWHERE
    bool is_loaded;
    int32_t slot;
    int64_t offset;
};

#define NO_PLACE ((struct place){.base = NOWHERE})

struct saved_value {
    struct place stored_at;     // the run itself has put it there
    struct place restored_from; // it was there before
};

// One way through the code.
struct run {
    uintptr_t pc; // of the next instruction
    struct place sp, fp, sp_at_call;
    struct constant constant;
    struct saved_value saved_fp, saved_link;
    bool has_called, is_after_call, is_after_pop;
    bool passed_padding; // right behind a call, as between two functions
};

struct search {
    readable_fn *readable;
    uintptr_t window_start;
    size_t window_size;
    // Registers that may hold the stack pointer from before a realignment.
    struct copy {
        struct place value, stored_at;
    } copies[DWARF_PC];
    struct run branches[MAX_BRANCHES]; // a ring of the latest that were not taken
    unsigned branch_end, branch_count;
    uint32_t met[MET_SLOTS]; // jumps and branches, by their addresses
};

static struct place moved(struct place place, int64_t distance)
{
    place.offset += distance;
    return place;
}

static bool have_one_base(struct place a, struct place b)
{
    return a.base != NOWHERE && a.base == b.base && a.is_loaded == b.is_loaded && a.slot == b.slot;
}

static bool is_same(struct place a, struct place b)
{
    return have_one_base(a, b) && a.offset == b.offset;
}

static void apply_transfer(struct transfer transfer, struct place sp, struct saved_value *value)
{
    struct place place = moved(sp, transfer.offset);
    if (transfer.direction == TRANSFER_SAVE)
        value->stored_at = place;
    else if (transfer.direction == TRANSFER_RESTORE && place.base != NOWHERE &&
             !is_same(place, value->stored_at))
        value->restored_from = place;
}

static struct place word_at(const struct search *search, struct place place)
{
    for (unsigned i = 0; i < DWARF_PC; i++)
        if (is_same(search->copies[i].stored_at, place))
            return search->copies[i].value;
    return place.is_loaded || !fits_rule(place.offset)
               ? NO_PLACE
               : (struct place){place.base, true, place.offset, 0};
}

static void apply_spill(struct search *search, struct spill spill, struct run *run)
{
    struct place place = moved(spill.by_fp ? run->fp : run->sp, spill.offset);
    struct copy *copy = &search->copies[spill.number];
    if (spill.direction == TRANSFER_SAVE)
        copy->stored_at = place;
    else if (spill.number == DWARF_SP)
        run->sp = word_at(search, place);
    else if (place.base != NOWHERE)
        copy->value = word_at(search, place);
}

static void apply(struct search *search, const struct frame_instruction *instruction,
                  struct run *run)
{
    if (instruction->spill.direction)
        apply_spill(search, instruction->spill, run);
    if (instruction->stack == STACK_SP_FROM_FP)
        run->sp = moved(run->fp, instruction->distance);
    else if (instruction->stack == STACK_FP_FROM_SP)
        run->fp = moved(run->sp, instruction->distance);
    else if (instruction->stack == STACK_SP_COPIED)
        search->copies[instruction->copy].value = moved(run->sp, instruction->distance);
    else if (instruction->stack == STACK_SP_FROM_COPY)
        run->sp = moved(search->copies[instruction->copy].value, instruction->distance);
    else if (instruction->stack == STACK_SP_LOST)
        run->sp = NO_PLACE;
    apply_transfer(instruction->fp, run->sp, &run->saved_fp);
    apply_transfer(instruction->link, run->sp, &run->saved_link);
    run->sp.offset += instruction->sp_change;
}

static struct rule rule_at_return(const struct run *run)
{
    struct place cfa = moved(run->sp, RETURN_ADDRESS_SIZE), fp = run->saved_fp.restored_from;
    struct place link = RETURN_ADDRESS_SIZE ? run->sp : run->saved_link.restored_from;
    bool has_fp = fp.base != NOWHERE, has_link = link.base != NOWHERE;
    bool fp_by_fp = fp.base == DWARF_FP && !fp.is_loaded && !have_one_base(fp, cfa);
    if (cfa.base == NOWHERE || !fits_rule(cfa.offset) ||
        (has_fp && !fp_by_fp && !have_one_base(fp, cfa)) || (has_link && !have_one_base(link, cfa)))
        return NO_RULE;
    struct rule rule = {
        .kind = RULE_COMPACT,
        .flags = FROM_CODE | (has_fp ? FP_SAVED : 0) | (fp_by_fp ? FP_SAVED_BY_FP : 0) |
                 (has_link ? 0 : RETURN_IN_REGISTER),
        .cfa_base = cfa.base,
        .cfa_offset = cfa.offset,
        .return_offset = has_link ? link.offset - cfa.offset : DWARF_LINK,
        .fp_offset = !has_fp ? 0 : fp.offset - (fp_by_fp ? 0 : cfa.offset),
    };
    return cfa.is_loaded ? rule_with_loaded_cfa(rule, cfa.slot) : rule_if_sound(rule);
}

// A compiler aligns its frame for a call, and keeps its return address there. A run that finds
// otherwise has passed a call that never returns, or is in hand-written assembly.
static bool suits_its_calls(const struct run *run, struct rule rule)
{
    struct place cfa = moved(run->sp, RETURN_ADDRESS_SIZE);
    return !run->has_called || (!(rule.flags & RETURN_IN_REGISTER) &&
                                (!have_one_base(cfa, run->sp_at_call) ||
                                 (cfa.offset - run->sp_at_call.offset) % FRAME_ALIGNMENT == 0));
}

static bool fetch(struct search *search, uintptr_t pc, struct frame_instruction *instruction)
{
    enum { WINDOW_SIZE = 1024 };
    if (pc - search->window_start >= search->window_size ||
        search->window_size - (pc - search->window_start) < LONGEST_INSTRUCTION) {
        search->window_start = pc;
        search->window_size = search->readable(pc, WINDOW_SIZE);
    }
    size_t left = search->window_size - (pc - search->window_start);
    return left && instruction_decode((const uint8_t *)pc, left, instruction);
}

static bool is_first_meeting(struct search *search, uintptr_t pc)
{
    uint32_t *slot = &search->met[(pc ^ pc >> 7) % MET_SLOTS];
    bool is_first = *slot != (uint32_t)pc;
    *slot = pc;
    return is_first;
}

// False at a dead end.
static bool advance(struct search *search, const struct frame_instruction *next, struct run *run)
{
    bool has_target = next->flow == FLOW_BRANCH || next->flow == FLOW_JUMP;
    if (next->flow == FLOW_TRAP || next->flow == FLOW_JUMP_COMPUTED ||
        (has_target && !is_first_meeting(search, run->pc)))
        return false;
    apply(search, next, run);
    run->passed_padding |= run->is_after_call && next->flow == FLOW_PADDING;
    run->is_after_call = next->flow == FLOW_CALL;
    run->is_after_pop = next->sp_change > 0 && (next->spill.direction || next->fp.direction);
    if (run->is_after_call && !run->has_called)
        run->sp_at_call = run->sp;
    run->has_called |= run->is_after_call;
    if (next->flow == FLOW_BRANCH) {
        struct run *branch = &search->branches[search->branch_end++ % MAX_BRANCHES];
        *branch = *run;
        branch->pc += next->target;
        search->branch_count += search->branch_count < MAX_BRANCHES;
    }
    run->pc += next->flow == FLOW_JUMP ? next->target : next->size;
    return true;
}

// Follows `run` to its end. True if that is a return, or a jump that follows an epilogue.
static bool reaches_return(struct search *search, struct run *run, unsigned *limit)
{
    for (struct frame_instruction next; *limit && fetch(search, run->pc, &next);) {
        --*limit;
        if (next.flow == FLOW_RETURN || (next.flow == FLOW_JUMP_COMPUTED && run->is_after_pop))
            return true;
        instruction_resolve(&next, &run->constant);
        if (!advance(search, &next, run))
            break;
    }
    return false;
}

struct inference rule_from_epilogue(uintptr_t address, bool follows_call, unsigned limit,
                                    readable_fn *readable)
{
    struct search search; // not zeroed as a whole: `branches` is most of it
    search.readable = readable;
    search.window_start = search.window_size = search.branch_end = search.branch_count = 0;
    memset(search.met, 0, sizeof search.met);
    for (unsigned i = 0; i < DWARF_PC; i++)
        search.copies[i] = (struct copy){{.base = i}, NO_PLACE};
    struct run run = {.pc = address,
                      .sp = {.base = DWARF_SP},
                      .fp = {.base = DWARF_FP},
                      .sp_at_call = {.base = DWARF_SP},
                      .saved_fp = {NO_PLACE, NO_PLACE},
                      .saved_link = {NO_PLACE, NO_PLACE},
                      .has_called = follows_call,
                      .is_after_call = follows_call};
    struct inference found = {0};
    for (;; run = search.branches[--search.branch_end % MAX_BRANCHES]) {
        struct rule rule = reaches_return(&search, &run, &limit) ? rule_at_return(&run) : NO_RULE;
        if (rule.kind && suits_its_calls(&run, rule))
            return (struct inference){rule, true};
        if (!found.rule.kind && !run.passed_padding)
            found.rule = rule;
        if (!search.branch_count--)
            return found;
    }
}
