// The assembly of call_on_stack, up to its return.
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
