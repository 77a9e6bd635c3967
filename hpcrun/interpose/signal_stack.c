// sigaltstack: hides hpcrun's stack, and makes way for the program's.
// Signal-safe.
#include "hpcrun/core/own_stack.h"
#include "hpcrun/core/process.h"

#include <errno.h>

#include "libcommon/guest/signal_safe.h"

// A smaller stack cannot hold a sample's frame on top of a signal's, so ours stands in for it.
// The kernel refuses one below its own minimum.
enum { USABLE_SIZE = 12 * 1024, KERNEL_MINIMUM = 2048 };

static THREAD_LOCAL stack_t stood_in_for;

static int change(const struct thread *thread, const stack_t *stack)
{
    bool is_off = stack->ss_flags == SS_DISABLE;
    bool is_small =
        !stack->ss_flags && stack->ss_size >= KERNEL_MINIMUM && stack->ss_size < USABLE_SIZE;
    if (!is_off && !is_small)
        return NEXT(sigaltstack)(stack, NULL);
    int result = own_stack_install(thread);
    if (result != 0) {
        errno = -result;
        return -1;
    }
    stood_in_for = is_small ? *stack : (stack_t){0};
    return 0;
}

EXPORT int sigaltstack(const stack_t *stack, stack_t *old)
{
    const struct thread *thread = current_thread;
    stack_t was;
    if (!thread || !process_owns_state() || NEXT(sigaltstack)(NULL, &was) != 0)
        return NEXT(sigaltstack)(stack, old);
    if ((uintptr_t)was.ss_sp == thread->own_stack_low) {
        int flags = stood_in_for.ss_size ? was.ss_flags : SS_DISABLE;
        was = stood_in_for;
        was.ss_flags = flags;
    }
    if (stack && change(thread, stack) != 0)
        return -1;
    if (old)
        *old = was;
    return 0;
}
