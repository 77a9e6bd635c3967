// What switching stacks and handling signals need to know about a processor.
// Signal-safe.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct system_call {
    long number, arguments[4];
};

// The header of a port defines:
//   CALL_ON_STACK_BODY                         the assembly of call_on_stack, up to its return
//   SYSTEM_CALL_SIZE, SYSTEM_CALL_CODE         the instruction that makes a system call
//   context_pc(context)                        where a signal found the thread
//   context_system_call(context)               the call that the instruction there is to make
//                                              again; number -1 if it is known not to have begun
//   context_skip_system_call(context, result)  goes on as if that call had returned
#if defined(__x86_64__)
#include "hpcrun/state/arch/x86_64.h"
#elif defined(__aarch64__)
#include "hpcrun/state/arch/aarch64.h"
#endif
