// Signal-safe.
#include "hpcrun/unwind/landing.h"

#include "hpcrun/unwind/unwinder.h"

#include "libcommon/primitives/signal_safe.h"

enum { MOST_INSTRUCTIONS = 48, LARGEST_FRAME = 4096 };

// How libgcc's struct _Unwind_Context begins.
struct frame_record {
    uintptr_t saved_at[DWARF_PC + 2]; // the address of each register's value
    uintptr_t sp, pc;
};

// The call that overwrites is followed by one for debuggers, the switch of stacks and the jump.
bool landing_has_begun(uintptr_t pc, uintptr_t end)
{
    struct frame_instruction next;
    for (unsigned count = 0, calls = 0;
         count < MOST_INSTRUCTIONS && instruction_decode((const uint8_t *)pc, end - pc, &next);
         count++, pc += next.size) {
        if (instruction_replaces_sp(&next) || next.flow == FLOW_JUMP_COMPUTED)
            return true;
        if (next.flow == FLOW_RETURN || (next.flow == FLOW_CALL && ++calls > 1))
            break;
    }
    return false;
}

// `at` was read from the stack, and may be anything.
static bool lie_in_one_function(struct unwinder *unwinder, uintptr_t at, uintptr_t return_address)
{
    const struct mapping *mapping = unwinder_mapping(unwinder, at);
    struct eh_section frames;
    struct eh_index index;
    struct fde fde;
    return mapping && mapping_unwind_tables(mapping, &frames, &index) &&
           eh_frame_find(&frames, &index, at, &fde) && fde.start <= return_address &&
           return_address <= fde.end;
}

// The handler's frame lies above this one, and has made the call that led here.
static bool read_record(struct unwinder *unwinder, uintptr_t address, uintptr_t cfa,
                        struct registers *handler)
{
    struct stack_memory *memory = &unwinder->memory;
    const struct frame_record *record = (const struct frame_record *)address;
    uintptr_t pushed, fp_slot;
    return stack_memory_read(memory, (uintptr_t)&record->sp, &handler->sp) && handler->sp > cfa &&
           stack_memory_read(memory, (uintptr_t)&record->pc, &handler->pc) &&
           stack_memory_read(memory, handler->sp - RETURN_ADDRESS_SIZE, &pushed) &&
           lie_in_one_function(unwinder, handler->pc, pushed) &&
           stack_memory_read(memory, (uintptr_t)&record->saved_at[DWARF_FP], &fp_slot) &&
           stack_memory_read(memory, fp_slot, &handler->fp);
}

bool landing_find_handler(struct unwinder *unwinder, const struct registers *frame,
                          struct registers *handler)
{
    if (frame->fp - frame->sp > LARGEST_FRAME)
        return false;
    uintptr_t cfa = frame->fp + 2 * sizeof cfa;
    for (uintptr_t at = frame->sp; at + sizeof(struct frame_record) <= frame->fp; at += sizeof at)
        if (read_record(unwinder, at, cfa, handler))
            return true;
    return false;
}
