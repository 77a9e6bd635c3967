// The assembly of call_on_stack, up to its return.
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
