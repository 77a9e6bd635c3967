// Signal-safe.
#include "libcommon/primitives/descriptors.h"

#include "libcommon/primitives/masked_lock.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <sys/resource.h>

#include "libcommon/primitives/signal_safe.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

// Without close_range (Linux 5.9) each number takes a call, and the limit can be a billion.
enum { TRIED_MAX = 1 << 16 };

void descriptors_close_all_but(int kept)
{
    if (RAW_SYSCALL(close_range, kept + 1, UINT_MAX, 0) != 0) {
        struct rlimit limit = {0};
        RAW_SYSCALL(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
        for (rlim_t fd = kept + 1; fd < limit.rlim_cur && fd < TRIED_MAX; fd++)
            RAW_SYSCALL(close, fd);
    }
    for (int fd = 0; fd < kept; fd++)
        RAW_SYSCALL(close, fd);
}

struct errand {
    void (*work)(void *);
    void *argument;
};

static int run_errand(void *argument)
{
    enum { AND_UNSHARE = 2 }; // CLOSE_RANGE_UNSHARE, which spares a copy of the table
    if (RAW_SYSCALL(close_range, 0, UINT_MAX, AND_UNSHARE) != 0)
        RAW_SYSCALL(unshare, CLONE_FILES);
    const struct errand *errand = argument;
    errand->work(errand->argument);
    return 0;
}

void descriptors_run_apart(void (*work)(void *), void *argument)
{
    _Alignas(16) char stack[4096];
    int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                CLONE_VFORK;
    int saved_errno = errno;
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    if (__clone(run_errand, stack + sizeof stack, flags, &(struct errand){work, argument}) < 0)
        work(argument);
    signal_mask_change(SIG_SETMASK, mask);
    errno = saved_errno;
}
