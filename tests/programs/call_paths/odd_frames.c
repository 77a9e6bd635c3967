// x86-64 frames whose unwind tables no compact rule expresses, or say nothing.
#include "work.h"

typedef void callback(void);
void by_rbx(callback *next), by_expression(callback *next), kernel(long count);

__asm__(".text\n"
        ".type by_rbx, @function\n"
        "by_rbx: .cfi_startproc\n"
        "    push %rbx\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbx, -16\n"
        "    mov %rsp, %rbx\n"
        "    .cfi_def_cfa_register %rbx\n"
        "    and $-256, %rsp\n"
        "    call *%rdi\n"
        "    mov %rbx, %rsp\n"
        "    pop %rbx\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size by_rbx, . - by_rbx\n"
        ".type by_expression, @function\n"
        "by_expression: .cfi_startproc\n"
        "    mov %rsp, %rax\n"
        "    .cfi_def_cfa_register %rax\n"
        "    and $-256, %rsp\n"
        "    push %rax\n"
        "    push %rax\n"
        "    .cfi_escape 0x0f, 5, 0x77, 8, 0x06, 0x23, 8\n" // CFA = *(rsp + 8) + 8
        "    call *%rdi\n"
        "    pop %rsp\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size by_expression, . - by_expression\n"
        ".type kernel, @function\n"
        "kernel: .cfi_startproc\n"
        "    push %rbx\n"
        "    mov %rsp, %rbx\n"
        "    sub $8192, %rsp\n"
        "    and $-4096, %rsp\n"
        "1:  dec %rdi\n"
        "    jnz 1b\n"
        "    mov %rbx, %rsp\n"
        "    pop %rbx\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size kernel, . - kernel\n"
        ".globl slow_entry\n"
        ".type slow_entry, @function\n"
        "slow_entry: .cfi_startproc\n"
        "    mov $300000000, %eax\n"
        "1:  dec %eax\n"
        "    jnz 1b\n"
        "    jmp _start\n"
        "    .cfi_endproc\n"
        ".size slow_entry, . - slow_entry\n");

FRAME void leaf(void)
{
    void *volatile block = malloc(4096); // NOLINT(clang-analyzer-deadcode.DeadStores)
    (void)block;
    spin(120);
}

FRAME void inner(void)
{
    by_rbx(leaf);
}

FRAME void middle(void)
{
    by_expression(inner);
}

FRAME void outer(void)
{
    by_rbx(middle);
}

FRAME void multiply(void)
{
    FOR_MS(120)
    kernel(100000);
}

PLAY(SCENARIO(outer), SCENARIO(multiply))
