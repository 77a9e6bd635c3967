// Include arch.h, which explains these.
#pragma once

#define CALL_ON_STACK_BODY                                                                         \
    "push %rbp\n"                                                                                  \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset %rbp, -16\n"                                                                      \
    "mov %rsp, %rbp\n"                                                                             \
    ".cfi_def_cfa_register %rbp\n"                                                                 \
    "mov %rdx, %rsp\n"                                                                             \
    "call *%rsi\n"                                                                                 \
    "leave\n"                                                                                      \
    ".cfi_def_cfa %rsp, 8\n"

enum { SYSTEM_CALL_SIZE = 2, SYSTEM_CALL_CODE = 0x050f };

static inline uintptr_t context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.gregs[REG_RIP];
}

static inline struct system_call context_system_call(const ucontext_t *context)
{
    const greg_t *r = context->uc_mcontext.gregs;
    bool has_begun = r[REG_RCX] == r[REG_RIP] + SYSTEM_CALL_SIZE; // The instruction sets rcx so.
    return (struct system_call){has_begun ? r[REG_RAX] : -1,
                                {r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10]}};
}

static inline void context_skip_system_call(ucontext_t *context, long result)
{
    context->uc_mcontext.gregs[REG_RIP] += SYSTEM_CALL_SIZE;
    context->uc_mcontext.gregs[REG_RAX] = result;
}
