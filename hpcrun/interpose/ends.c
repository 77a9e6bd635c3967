// The ways to end that do not go through exit.
// Signal-safe.
#include "hpcrun/runtime/dispositions.h"
#include "hpcrun/runtime/process.h"
#include "hpcrun/runtime/signals.h"
#include "libcommon/primitives/masked_lock.h"

#include <stdlib.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

EXPORT void _exit(int status)
{
    process_end(END_EXIT, status);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status) __attribute__((alias("_exit"), nothrow, leaf));

EXPORT void quick_exit(int status)
{
    process_note_quick_exit(status);
    NEXT_OF_VERSION(quick_exit, "GLIBC_2.10", "GLIBC_2.24")(status);
    __builtin_unreachable();
}

// abort gets past a handler that returns, and past SIG_IGN, with libc's own sigaction. Declared as
// if it returned, this ends in a jump and leaves no frame in the program's backtrace.
EXPORT void wrapped_abort(void) __asm__("abort");

void wrapped_abort(void)
{
    process_expect_end(END_SIGNAL, SIGABRT);
    ((void (*)(void))NEXT(abort))();
}

// The parent ends with libc's own _exit.
EXPORT int daemon(int keeps_directory, int keeps_descriptors)
{
    process_expect_end(END_EXIT, 0);
    int result = NEXT(daemon)(keeps_directory, keeps_descriptors);
    process_survive();
    return result;
}

// A fatal signal stops its sender at once. Caught by us in another thread, it would not.
EXPORT int kill(pid_t pid, int number)
{
    pid_t self = RAW_SYSCALL(getpid);
    bool ends_caller = (pid == self || pid == 0) && dispositions_is_fatal(number) &&
                       !(signal_mask_change(SIG_BLOCK, 0) & signal_bit(number));
    int result = NEXT(kill)(pid, number);
    if (result == 0 && ends_caller)
        RAW_SYSCALL(tgkill, self, RAW_SYSCALL(gettid), number);
    return result;
}
