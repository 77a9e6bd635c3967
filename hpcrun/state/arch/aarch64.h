// Include arch.h, which explains these.
#pragma once

// It may be called through a pointer, so it starts with BTI C, spelled as a hint.
#define CALL_ON_STACK_BODY                                                                         \
    "hint #34\n"                                                                                   \
    "stp x29, x30, [sp, -16]!\n"                                                                   \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset x29, -16\n"                                                                       \
    ".cfi_offset x30, -8\n"                                                                        \
    "mov x29, sp\n"                                                                                \
    ".cfi_def_cfa_register x29\n"                                                                  \
    "mov sp, x2\n"                                                                                 \
    "blr x1\n"                                                                                     \
    "mov sp, x29\n"                                                                                \
    "ldp x29, x30, [sp], 16\n"                                                                     \
    ".cfi_def_cfa sp, 0\n"                                                                         \
    ".cfi_restore x29\n"                                                                           \
    ".cfi_restore x30\n"

enum { SYSTEM_CALL_SIZE = 4 };
#define SYSTEM_CALL_CODE 0xd4000001

static inline uintptr_t context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

static inline struct system_call context_system_call(const ucontext_t *context)
{
    const long *x = (const long *)context->uc_mcontext.regs;
    return (struct system_call){x[8], {x[0], x[1], x[2], x[3]}};
}

static inline void context_skip_system_call(ucontext_t *context, long result)
{
    context->uc_mcontext.pc += SYSTEM_CALL_SIZE;
    context->uc_mcontext.regs[0] = result;
}
