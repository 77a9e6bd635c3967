// Reads a function in address order, keeping track of its frame.
// Signal-safe.
#include "hpcrun/unwind/rule.h"
#include "libcommon/primitives/signal_safe.h"

enum { MAX_PENDING = 48 };

// What a function builds after it has aligned sp. Places count from that sp, less one, so that 0
// means "not there".
struct realigned_part {
    int32_t sp, fp, saved_fp, saved_copy;
};

// Places count from the CFA. Nothing is ever saved at the CFA itself, so 0 means "not saved".
struct frame_shape {
    int64_t sp, fp, copy;
    bool sp_lost, fp_set, has_copy;
    uint8_t copy_register; // the last that sp was copied to before it was lost
    int64_t saved_fp, saved_link;
    struct realigned_part realigned;
};

struct reading {
    struct frame_shape shape;
    struct frame_shape body; // at the last branch or call; for code that a jump table leads to
    unsigned pending_count;
    struct pending {
        size_t offset;
        struct frame_shape shape;
    } pending[MAX_PENDING]; // branches to code that lies ahead
};

static void apply_transfer(struct transfer transfer, const struct frame_shape *shape,
                           int64_t *saved)
{
    int64_t place = shape->sp + transfer.offset;
    if (transfer.direction == TRANSFER_SAVE && !*saved && !shape->sp_lost)
        *saved = place;
    else if (transfer.direction == TRANSFER_RESTORE && *saved == place && !shape->sp_lost)
        *saved = 0;
}

// Follows the copy of the old sp into the frame, and the frame pointer that GCC sets up there.
static void apply_realigned(const struct frame_instruction *instruction, struct frame_shape *shape)
{
    struct realigned_part *part = &shape->realigned;
    struct spill spill = instruction->spill;
    int32_t base = spill.by_fp ? part->fp : part->sp;
    if (spill.direction == TRANSFER_SAVE && spill.number == shape->copy_register && base &&
        !part->saved_copy)
        part->saved_copy = (int64_t)base + spill.offset;
    if (instruction->fp.direction == TRANSFER_SAVE && part->sp && !part->saved_fp)
        part->saved_fp = part->sp + instruction->fp.offset;
    if (instruction->fp.direction == TRANSFER_RESTORE && part->fp)
        *part = (struct realigned_part){0};
    if (instruction->stack == STACK_FP_FROM_SP && part->sp && part->saved_fp)
        part->fp = part->sp + instruction->distance;
    if (instruction_replaces_sp(instruction) || instruction->stack == STACK_SP_FROM_FP)
        part->sp = 0;
    if (part->sp)
        part->sp += instruction->sp_change;
}

static bool takes_copy_back(const struct frame_instruction *instruction,
                            const struct frame_shape *shape)
{
    return shape->sp_lost && shape->has_copy && !shape->fp_set &&
           (instruction->stack == STACK_SP_FROM_COPY ? instruction->copy == shape->copy_register
                                                     : instruction->stack != STACK_SP_LOST);
}

static void replace_sp(const struct frame_instruction *instruction, struct frame_shape *shape)
{
    if (takes_copy_back(instruction, shape)) {
        shape->sp = shape->copy + instruction->distance;
        shape->sp_lost = false;
    } else if (!shape->sp_lost) {
        shape->sp_lost = true;
        shape->realigned = (struct realigned_part){.sp = -1};
    }
}

static void apply(const struct frame_instruction *instruction, struct frame_shape *shape)
{
    if (shape->sp_lost)
        apply_realigned(instruction, shape);
    if (instruction->stack == STACK_SP_FROM_FP) {
        shape->sp = shape->fp + instruction->distance;
        shape->sp_lost = !shape->fp_set;
    } else if (instruction->stack == STACK_FP_FROM_SP && !shape->sp_lost) {
        shape->fp = shape->sp + instruction->distance;
        shape->fp_set = true;
    } else if (instruction->stack == STACK_SP_COPIED && !shape->sp_lost) {
        shape->copy = shape->sp + instruction->distance;
        shape->copy_register = instruction->copy;
        shape->has_copy = true;
    } else if (instruction_replaces_sp(instruction)) {
        replace_sp(instruction, shape);
    }
    apply_transfer(instruction->fp, shape, &shape->saved_fp);
    apply_transfer(instruction->link, shape, &shape->saved_link);
    shape->fp_set &= shape->saved_fp != 0;
    shape->sp += instruction->sp_change;
}

static void note_branch(struct reading *reading, size_t target)
{
    if (reading->pending_count < MAX_PENDING)
        reading->pending[reading->pending_count++] = (struct pending){target, reading->shape};
}

// A branch to `offset` knows the frame there better than the instruction before, which may not
// return.
static void arrive(struct reading *reading, size_t offset)
{
    for (unsigned i = reading->pending_count; i-- > 0;) {
        if (reading->pending[i].offset == offset)
            reading->shape = reading->pending[i].shape;
        if (reading->pending[i].offset <= offset)
            reading->pending[i] = reading->pending[--reading->pending_count];
    }
}

// At a call, arguments may have been pushed. On some ports a frame may hold no return address yet.
static bool is_better_body(const struct reading *reading,
                           const struct frame_instruction *instruction)
{
    const struct frame_shape *now = &reading->shape, *body = &reading->body;
    if (now->sp_lost && !body->sp_lost)
        return true;
    if (now->sp >= -RETURN_ADDRESS_SIZE || !now->saved_link != !body->saved_link)
        return now->sp < -RETURN_ADDRESS_SIZE && now->saved_link;
    return instruction->flow != FLOW_CALL || body->sp == -RETURN_ADDRESS_SIZE;
}

static void follow(struct reading *reading, const struct frame_instruction *instruction, size_t at,
                   size_t goal)
{
    apply(instruction, &reading->shape);
    if (instruction->flow == FLOW_NEXT || instruction->flow == FLOW_PADDING)
        return;
    bool has_target = instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
    if (has_target && instruction->target > 0 && at + instruction->target <= goal)
        note_branch(reading, at + instruction->target);
    if (is_better_body(reading, instruction))
        reading->body = reading->shape;
    if (instruction->flow != FLOW_BRANCH && instruction->flow != FLOW_CALL)
        reading->shape = reading->body;
}

// `rule` counts from the copy of the old sp, which has been stored in the realigned part.
static struct rule by_saved_copy(struct rule rule, const struct realigned_part *part)
{
    if (part->fp && !(rule.flags & FP_SAVED)) {
        rule.flags |= FP_SAVED | FP_SAVED_BY_FP;
        rule.fp_offset = (int64_t)part->saved_fp - part->fp;
    }
    if (!part->saved_copy || !(part->fp || part->sp))
        return rule;
    rule.cfa_base = part->fp ? DWARF_FP : DWARF_SP;
    return rule_with_loaded_cfa(rule, (int64_t)part->saved_copy - (part->fp ?: part->sp));
}

static struct rule rule_of(const struct frame_shape *shape)
{
    // A frame pointer that points at the saved one also survives a loop that moves sp.
    bool by_fp = shape->fp_set && (shape->sp_lost || shape->fp == shape->saved_fp);
    bool by_copy = shape->sp_lost && !by_fp;
    int64_t cfa_offset = -(by_fp ? shape->fp : by_copy ? shape->copy : shape->sp);
    if ((by_copy && !shape->has_copy) || !fits_rule(cfa_offset))
        return NO_RULE;
    struct rule rule = rule_if_sound((struct rule){
        .kind = RULE_COMPACT,
        .flags = FROM_CODE | (shape->saved_fp ? FP_SAVED : 0) |
                 (shape->saved_link ? 0 : RETURN_IN_REGISTER),
        .cfa_base = by_fp     ? DWARF_FP
                    : by_copy ? shape->copy_register
                              : DWARF_SP,
        .cfa_offset = cfa_offset,
        .return_offset = shape->saved_link ? shape->saved_link : DWARF_LINK,
        .fp_offset = shape->saved_fp,
    });
    return rule.kind && by_copy ? by_saved_copy(rule, &shape->realigned) : rule;
}

struct rule rule_from_prologue(const uint8_t *function, size_t size, size_t offset)
{
    struct reading reading;
    reading.shape = reading.body =
        (struct frame_shape){.sp = -RETURN_ADDRESS_SIZE, .saved_link = -RETURN_ADDRESS_SIZE};
    reading.pending_count = 0;
    struct constant constant = {0};
    struct frame_instruction instruction;
    for (size_t at = 0; at < size && instruction_decode(function + at, size - at, &instruction);
         at += instruction.size) {
        arrive(&reading, at);
        if (offset < at + instruction.size)
            return rule_of(&reading.shape);
        instruction_resolve(&instruction, &constant);
        follow(&reading, &instruction, at, offset);
    }
    return NO_RULE;
}

bool prologue_moves_sp(const uint8_t *function, size_t size)
{
    struct frame_instruction next;
    for (size_t at = 0; at < size && instruction_decode(function + at, size - at, &next);
         at += next.size)
        if (next.sp_change < 0)
            return true;
    return false;
}
