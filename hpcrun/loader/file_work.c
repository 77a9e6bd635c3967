// Signal-safe.
#include "hpcrun/loader/file_work.h"

#include "hpcrun/state/thread.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/raw_syscall.h"

#include <fcntl.h>

#include "libcommon/primitives/signal_safe.h"

static bool has_two_free_descriptors(void)
{
    int ends[2] = {-1, -1};
    if (RAW_SYSCALL(pipe2, ends, O_CLOEXEC) != 0)
        return false;
    RAW_SYSCALL(close, ends[0]);
    RAW_SYSCALL(close, ends[1]);
    return true;
}

// A program without threads is not given one needlessly: some system calls would then refuse it.
void file_work_run(void (*work)(void *), void *argument)
{
    if (live_thread_count <= 1 && RAW_SYSCALL(gettid) == RAW_SYSCALL(getpid) &&
        has_two_free_descriptors())
        work(argument);
    else
        descriptors_run_apart(work, argument);
}
