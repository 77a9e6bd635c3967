// sigaltstack: hides hpcrun's stack, and makes way for the program's.
// Signal-safe.
#include "hpcrun/runtime/process.h"
#include "hpcrun/state/own_stack.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

enum { KERNEL_MINIMUM = 2048 }; // it refuses a smaller stack

static THREAD_LOCAL stack_t stood_in_for;

// A smaller stack cannot hold a sample's frame on top of a signal's, so ours stands in for it.
// Wide vector and matrix registers make such a frame larger.
static size_t usable_size(void)
{
    enum { USUAL_FRAME = 4096, FOR_HANDLER = 4096 };
    int saved_errno = errno;
    size_t frame = MAX(getauxval(AT_MINSIGSTKSZ), USUAL_FRAME);
    errno = saved_errno;
    return 2 * frame + FOR_HANDLER;
}

static int change(const struct thread *thread, const stack_t *stack)
{
    bool is_off = stack->ss_flags == SS_DISABLE;
    bool is_small =
        !stack->ss_flags && stack->ss_size >= KERNEL_MINIMUM && stack->ss_size < usable_size();
    if (!is_off && !is_small) {
        own_stack_is_installed = false;
        return NEXT(sigaltstack)(stack, NULL);
    }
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
