// Frames whose unwind tables no compact rule expresses, or say nothing.
#include "work.h"

typedef void callback(void);
void by_register(callback *next), by_expression(callback *next), kernel(long count);

#ifdef __x86_64__
__asm__(".text\n"
        ".type by_register, @function\n"
        "by_register: .cfi_startproc\n"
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
        ".size by_register, . - by_register\n"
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
#else
__asm__(".text\n"
        ".type by_register, @function\n"
        "by_register: .cfi_startproc\n"
        "    stp x19, x30, [sp, -16]!\n"
        "    .cfi_def_cfa_offset 16; .cfi_offset x19, -16; .cfi_offset x30, -8\n"
        "    mov x19, sp\n"
        "    .cfi_def_cfa_register x19\n"
        "    and sp, x19, -256\n"
        "    blr x0\n"
        "    mov sp, x19\n"
        "    ldp x19, x30, [sp], 16\n"
        "    .cfi_def_cfa sp, 0; .cfi_restore x19; .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size by_register, . - by_register\n"
        ".type by_expression, @function\n"
        "by_expression: .cfi_startproc\n"
        "    str x30, [sp, -16]!\n"
        "    .cfi_def_cfa_offset 16; .cfi_offset x30, -16\n"
        "    mov x9, sp\n"
        "    .cfi_def_cfa_register x9\n"
        "    and sp, x9, -256\n"
        "    str x9, [sp, -16]!\n"
        "    .cfi_escape 0x0f, 5, 0x8f, 0, 0x06, 0x23, 16\n" // CFA = *sp + 16
        "    blr x0\n"
        "    ldr x9, [sp]\n"
        "    mov sp, x9\n"
        "    .cfi_def_cfa sp, 16\n"
        "    ldr x30, [sp], 16\n"
        "    .cfi_def_cfa_offset 0; .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size by_expression, . - by_expression\n"
        ".type kernel, @function\n"
        "kernel: .cfi_startproc\n"
        "    stp x29, x30, [sp, -16]!\n"
        "    mov x29, sp\n"
        "    sub x30, sp, 8192\n"
        "    and sp, x30, -4096\n"
        "1:  subs x0, x0, 1\n"
        "    b.ne 1b\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], 16\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size kernel, . - kernel\n"
        ".globl slow_entry\n"
        ".type slow_entry, @function\n"
        "slow_entry: .cfi_startproc\n"
        "    mov x9, 1 << 27\n"
        "1:  subs x9, x9, 1\n"
        "    b.ne 1b\n"
        "    b _start\n"
        "    .cfi_endproc\n"
        ".size slow_entry, . - slow_entry\n");
#endif

FRAME void leaf(void)
{
    void *volatile block = malloc(4096); // NOLINT(clang-analyzer-deadcode.DeadStores)
    (void)block;
    spin(120);
}

FRAME void inner(void)
{
    by_register(leaf);
}

FRAME void middle(void)
{
    by_expression(inner);
}

FRAME void outer(void)
{
    by_register(middle);
}

FRAME void multiply(void)
{
    FOR_MS(120)
    kernel(100000);
}

PLAY(SCENARIO(outer), SCENARIO(multiply))
