// Include arch.h, which explains these.
#pragma once

enum { DWARF_FP = 6, DWARF_SP = 7, DWARF_PC = 16, DWARF_LINK = 16, RETURN_ADDRESS_SIZE = 8 };
enum { CONTEXT_REGISTERS_SIZE = sizeof(gregset_t), INSTRUCTION_ALIGNMENT = 1 };

#define LIBUNWIND_NAME "x86_64"

__attribute__((always_inline)) static inline struct registers registers_here(void)
{
    struct registers here;
    __asm__ volatile("mov %%rbp, %0\n\tmov %%rsp, %1\n\tlea 0(%%rip), %2"
                     : "=a"(here.fp), "=c"(here.sp), "=d"(here.pc));
    return here;
}

static inline bool context_register(const ucontext_t *context, unsigned number, uintptr_t *value)
{
    static const uint8_t slots[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    if (number >= sizeof slots)
        return false;
    *value = context->uc_mcontext.gregs[slots[number]];
    return true;
}

static inline const ucontext_t *context_of_signal_frame(uintptr_t sp)
{
    return (const ucontext_t *)sp;
}

static inline uintptr_t code_address(uintptr_t word)
{
    return word;
}

static inline uintptr_t coroutine_return_address(const ucontext_t *context)
{
    return *(const uintptr_t *)context->uc_mcontext.gregs[REG_RSP];
}

static inline uint64_t float_flags_get(void)
{
    uint32_t flags;
    __asm__ volatile("stmxcsr %0" : "=m"(flags) : : "memory");
    return flags;
}

static inline void float_flags_set(uint64_t flags)
{
    uint32_t word = flags;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}
