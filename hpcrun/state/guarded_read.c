// Signal-safe.
#include "hpcrun/state/guarded_read.h"

#include "hpcrun/state/own_stack.h"
#include "libcommon/primitives/masked_lock.h"

#include <setjmp.h>

#include "libcommon/primitives/signal_safe.h"

static THREAD_LOCAL jmp_buf *way_out;

bool guarded_read(void (*read)(void *), void *argument)
{
    // A fault's frame would overwrite what we have left on a signal stack of the program's.
    stack_t signal_stack;
    const bool is_disabled =
        !own_stack_is_installed && current_thread && own_stack_is_in_use(current_thread) &&
        RAW_SYSCALL(sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, &signal_stack) == 0;
    const uint64_t mask = signal_mask_change(SIG_SETMASK, ~signal_bit(SIGSEGV));
    jmp_buf here, *const outer = way_out;
    volatile bool is_done = false;
    if (!_setjmp(here)) {
        way_out = &here;
        read(argument);
        is_done = true;
    }
    way_out = outer;
    if (is_disabled)
        RAW_SYSCALL(sigaltstack, &signal_stack, NULL);
    signal_mask_change(SIG_SETMASK, mask);
    return is_done;
}

void guarded_read_recover(int number, const siginfo_t *info)
{
    if (number == SIGSEGV && way_out && info && info->si_code > 0)
        _longjmp(*way_out, 1);
}
