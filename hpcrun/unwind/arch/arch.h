// What a port of hpcrun supplies, in arch/NAME.h and arch/NAME.c.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

// The registers that a walk follows from frame to frame.
struct registers {
    uintptr_t pc, sp, fp;
};

// The header of a port defines:
//   DWARF_SP, DWARF_FP, DWARF_PC, DWARF_LINK  register numbers; DWARF_LINK is the return column
//   RETURN_ADDRESS_SIZE                       the bytes that a call pushes
//   INSTRUCTION_ALIGNMENT                     in bytes
//   LIBUNWIND_NAME                            the port's name in libunwind's files
//   CONTEXT_REGISTERS_SIZE                    the first bytes of an mcontext_t, which hold them
//   registers_here()                          those of the function that it is inlined into
//   context_register(context, number, &value) false for a register that a context does not hold
//   context_of_signal_frame(sp)               the context that the kernel saved, given the stack
//                                             pointer with which a handler returns
//   code_address(word)                        a saved return address without its signature
//   coroutine_return_address(context)         where the function given to makecontext returns to
//   float_flags_get(), float_flags_set(flags) the floating-point exceptions that have been raised;
//                                             <fenv.h> would bring in libm
#if defined(__x86_64__)
#include "hpcrun/unwind/arch/x86_64.h"
#elif defined(__aarch64__)
#include "hpcrun/unwind/arch/aarch64.h"
#else
#error "hpcrun unwinds on x86-64 and AArch64"
#endif

static inline struct registers registers_of(const ucontext_t *context)
{
    struct registers registers;
    context_register(context, DWARF_PC, &registers.pc);
    context_register(context, DWARF_SP, &registers.sp);
    context_register(context, DWARF_FP, &registers.fp);
    return registers;
}

enum { LONGEST_INSTRUCTION = 15, LONGEST_CALL = 8, SIGNAL_RETURN_SIZE = 9 };
enum { FIBER_EXIT_SIZE = 16, FRAME_ALIGNMENT = 16 };

enum direction { TRANSFER_NONE, TRANSFER_SAVE, TRANSFER_RESTORE };

// What an instruction does to control flow and to the frame, as far as a walk cares.
// Its effects apply in the order of the fields.
struct frame_instruction {
    uint8_t size;
    enum {
        FLOW_NEXT,
        FLOW_PADDING, // does nothing, and may stand between functions
        FLOW_CALL,
        FLOW_BRANCH, // to `target`, or on
        FLOW_JUMP,   // to `target`
        FLOW_JUMP_COMPUTED,
        FLOW_RETURN, // or a jump through the global offset table: the frame is gone either way
        FLOW_TRAP,
    } flow;
    int64_t target; // from the instruction's first byte
    // Another register is saved or restored, which may be or hold a stack pointer.
    struct spill {
        uint8_t direction; // enum direction
        uint8_t number;
        bool by_fp; // `offset` counts from there, not from sp
        int32_t offset;
    } spill;
    enum {
        STACK_KEPT,
        STACK_SP_FROM_FP,   // sp = fp + distance
        STACK_FP_FROM_SP,   // fp = sp + distance
        STACK_SP_COPIED,    // register `copy` = sp + distance
        STACK_SP_FROM_COPY, // sp = register `copy` + distance
        STACK_SP_LOST,
        STACK_CONSTANT,       // register `copy` = distance
        STACK_SP_BY_CONSTANT, // sp += distance * register `copy`
    } stack;
    uint8_t copy; // a DWARF number
    int64_t distance;
    struct transfer {
        enum direction direction;
        int64_t offset; // from sp
    } fp, link;
    int64_t sp_change;
};

// False if `code` does not begin with a whole instruction.
bool instruction_decode(const uint8_t *code, size_t size, struct frame_instruction *instruction);

// Whether sp gets a value that neither it nor fp gives.
static inline bool instruction_replaces_sp(const struct frame_instruction *instruction)
{
    return instruction->stack == STACK_SP_LOST || instruction->stack == STACK_SP_FROM_COPY ||
           (instruction->spill.direction == TRANSFER_RESTORE &&
            instruction->spill.number == DWARF_SP);
}

// The constant that was last put in a scratch register, as the size of a large frame is.
struct constant {
    uint8_t copy;
    int64_t value;
};

// For instructions in the order that they run: turns STACK_SP_BY_CONSTANT into what it amounts to.
static inline void instruction_resolve(struct frame_instruction *instruction, struct constant *last)
{
    if (instruction->stack == STACK_CONSTANT)
        *last = (struct constant){instruction->copy, instruction->distance};
    if (instruction->stack != STACK_SP_BY_CONSTANT)
        return;
    bool is_known = last->value && last->copy == instruction->copy;
    instruction->stack = is_known ? STACK_KEPT : STACK_SP_LOST;
    instruction->sp_change = is_known ? instruction->distance * last->value : 0;
    last->value = 0;
}

enum call_kind { NOT_A_CALL, CALL_BY_NAME, CALL_BY_POINTER };

// The call that ends where these bytes end.
enum call_kind call_ending(const uint8_t code[LONGEST_CALL]);

// Whether the LONGEST_CALL bytes before `code` may be the end of a function or of its padding.
bool may_follow_function(const uint8_t *code);
// Whether this is the instruction that marks a function for indirect calls, or signs its return.
bool is_entry_mark(const uint8_t code[sizeof(uint32_t)]);

// Whether this is the code that the function of a Boost.Context fiber returns to.
bool is_fiber_exit(const uint8_t code[FIBER_EXIT_SIZE]);

// Whether this is the code that a signal handler returns to.
bool is_signal_return(const uint8_t code[SIGNAL_RETURN_SIZE]);
