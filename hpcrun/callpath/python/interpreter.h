// The CPython interpreters of the process: each is found by its exported symbols when a call path
// first leads through it. None of its code is ever called.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/python/layouts.h"
#include "hpcrun/unwind/unwinder.h"

struct interpreter {
    struct interpreter *next;
    const struct loaded_binary *binary;
    uintptr_t bias;
    bool is_verified, is_permanent;
    struct python_layout layout;
    struct window runtime, evaluator; // _PyRuntime and _PyEval_EvalFrameDefault
    uintptr_t code_type;
    _Atomic uintptr_t
        cold_evaluator; // where the compiler put its rare cases; 0 until that is known
};

static inline bool role_holds_python(enum role role)
{
    return role == ROLE_PYTHON || role == ROLE_PYTHON_HOST;
}

// Of a frame of the last walk. It does not read generated code anew.
static inline const struct site *frame_site(const struct unwinder *unwinder, uint32_t number)
{
    return site_cache_find(&unwinder->sites, unwinder->frames[number].address);
}

// The innermost one in the last walk, or NULL. It is NULL too if that cannot be verified, which the
// user is told once.
struct interpreter *interpreter_of_walk(struct unwinder *unwinder);

void interpreters_after_fork(void);
