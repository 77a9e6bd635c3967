// Frames that are hard to walk without .eh_frame, from the compiler and written by hand.
#include "work.h"

#include <alloca.h>

static volatile int sink;

FRAME void leaf(void)
{
    spin(100);
}

// GCC realigns such a frame through a copy of the old stack pointer.
FRAME void aligned(int size)
{
    _Alignas(64) volatile char fixed[128];
    volatile char *varying = alloca(size);
    fixed[0] = varying[0] = 1;
    leaf();
    sink = fixed[0] + varying[0];
}

FRAME __attribute__((noreturn)) void aligned_for_good(int size)
{
    _Alignas(64) volatile char fixed[128];
    volatile char *varying = alloca(size);
    fixed[0] = varying[0] = 1;
    leaf();
    exit(fixed[0] - varying[0]);
}

FRAME void descend(int depth)
{
    if (depth == 0)
        leaf();
    else if (depth % 2)
        descend(depth - 1), sink++;
    else
        descend(depth - 1), sink--;
}

void frameless(long turns), old_sp_in_register(long turns), old_sp_in_frame(long turns),
    by_table_alone(long turns, long room), after_a_last_call(void);
#define FUNCTION(name, body)                                                                       \
#name ":" body "; .type " #name ", @function; .size " #name ", .-" #name ";"
// clang-format off
#ifdef __x86_64__
__asm__(".pushsection .text; .cfi_sections .debug_frame;"
    FUNCTION(count_down, "1: dec %rdi; jnz 1b; ret")
    FUNCTION(frameless, "call count_down; ret")
    FUNCTION(old_sp_in_register, "mov %rsp, %rcx; and $-32, %rsp; sub $48, %rsp; call count_down;"
                                 "mov %rcx, %rsp; ret")
    FUNCTION(old_sp_in_frame, "push %rbx; mov %rsp, %rax; and $-64, %rsp; sub $64, %rsp;"
                              "mov %rax, 56(%rsp); xor %eax, %eax; call count_down;"
                              "mov 56(%rsp), %rsp; pop %rbx; ret")
    // Its instructions do not tell that `room` is always 40.
    FUNCTION(by_table_alone, ".cfi_startproc; sub %rsi, %rsp; .cfi_adjust_cfa_offset 40;"
                             "call count_down; add %rsi, %rsp; .cfi_adjust_cfa_offset -40; ret;"
                             ".cfi_endproc")
    // Nothing but a symbol tells where the first of these ends, and the second never returns.
    FUNCTION(with_a_last_call, "sub $200, %rsp; call abort@PLT")
    FUNCTION(after_a_last_call, "xor %esi, %esi; xor %edx, %edx; sub $8, %rsp; call for_good; ud2")
    ".popsection");
#else
__asm__(".pushsection .text; .globl after_a_last_call;"
    // A constant follows the first of these, so nothing but a symbol tells where the second starts.
    FUNCTION(with_a_last_call, "sub sp, sp, 208; str x30, [sp]; bl abort; .double 3.14159")
    FUNCTION(after_a_last_call, "mov x1, 0; mov x2, 0; str x30, [sp, -16]!; bl for_good; udf 0")
    ".popsection");
#endif
// clang-format on

FRAME void for_good(void)
{
    spin(600);
    REQUIRE(wait(NULL) < 0 && errno == ECHILD);
    exit(0);
}

#ifdef __x86_64__
FRAME void by_hand(void)
{
    enum { TURNS = 200000000 };
    frameless(TURNS);
    old_sp_in_register(TURNS);
    old_sp_in_frame(TURNS);
    by_table_alone(TURNS, 40);
}
#endif

FRAME int main(int argc, char **argv)
{
#ifdef __x86_64__
    if (argc > 1 && strcmp(argv[1], "by_hand") == 0)
        return by_hand(), 0;
#endif
    void (*volatile hidden)(void) = after_a_last_call;
    if (argv[1])
        return hidden(), 0;
    aligned(100 * argc);
    descend(9);
    aligned_for_good(100 * argc);
}
