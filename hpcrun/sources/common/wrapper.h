// What the libraries of wrappers share.
#pragma once

#include "hpcrun/runtime/sample.h"

// Defines the exported function `name`, whatever libc's headers have made of that name: a macro, an
// inline function or another symbol.
#define WRAPPER(result, name, parameters)                                                          \
    EXPORT result wrapper_of_##name parameters __asm__(#name);                                     \
    result wrapper_of_##name parameters

// Calls the real function with a list of arguments that is already in parentheses.
#define CALL_NEXT(name, arguments) NEXT(name) arguments // NOLINT(bugprone-macro-parentheses)

// thread_enter, for the other preloads. sample_leave ends it.
EXPORT struct thread *hpcrun_enter(void);
