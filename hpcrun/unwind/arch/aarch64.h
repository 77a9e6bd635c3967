// Include arch.h, which explains these.
#pragma once

#include <signal.h>

enum { DWARF_FP = 29, DWARF_LINK = 30, DWARF_SP = 31, DWARF_PC = 32, RETURN_ADDRESS_SIZE = 0 };
enum { CONTEXT_REGISTERS_SIZE = offsetof(mcontext_t, pstate), INSTRUCTION_ALIGNMENT = 4 };

#define LIBUNWIND_NAME "aarch64"

// Claiming the link register makes the function save it first.
__attribute__((always_inline)) static inline struct registers registers_here(void)
{
    struct registers here;
    __asm__ volatile("mov %0, x29\n\tmov %1, sp\n\tadr %2, ."
                     : "=r"(here.fp), "=r"(here.sp), "=r"(here.pc)
                     :
                     : "x30");
    return here;
}

static inline bool context_register(const ucontext_t *context, unsigned number, uintptr_t *value)
{
    if (number > DWARF_PC)
        return false;
    const mcontext_t *machine = &context->uc_mcontext;
    *value = number == DWARF_PC   ? machine->pc
             : number == DWARF_SP ? machine->sp
                                  : machine->regs[number];
    return true;
}

static inline const ucontext_t *context_of_signal_frame(uintptr_t sp)
{
    return (const ucontext_t *)(sp + sizeof(siginfo_t));
}

// XPACLRI, spelled as the hint that processors without pointer authentication ignore.
static inline uintptr_t code_address(uintptr_t word)
{
    register uintptr_t link __asm__("x30") = word;
    __asm__("hint #7" : "+r"(link));
    return link;
}

static inline uintptr_t coroutine_return_address(const ucontext_t *context)
{
    return context->uc_mcontext.regs[DWARF_LINK];
}

static inline uint64_t float_flags_get(void)
{
    uint64_t flags;
    __asm__ volatile("mrs %0, fpsr" : "=r"(flags) : : "memory");
    return flags;
}

static inline void float_flags_set(uint64_t flags)
{
    __asm__ volatile("msr fpsr, %0" : : "r"(flags) : "memory");
}
