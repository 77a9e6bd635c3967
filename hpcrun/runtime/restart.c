// Signal-safe.
#include "hpcrun/runtime/restart.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/state/arch/arch.h"
#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "libcommon/primitives/signal_safe.h"

static bool is_blocking(long fd)
{
    return !(RAW_SYSCALL(fcntl, fd, F_GETFL) & O_NONBLOCK);
}

static bool must_wait(long fd, short event, long flags)
{
    struct pollfd ready = {.fd = (int)fd, .events = event};
    return !(flags & MSG_DONTWAIT) && is_blocking(fd) &&
           RAW_SYSCALL(ppoll, &ready, 1, &(struct timespec){0}, NULL, 0) == 0;
}

static bool is_pipe_or_device(long folder, long path)
{
    struct stat status = {0};
    RAW_SYSCALL(newfstatat, folder, path, &status, AT_EMPTY_PATH);
    return S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode);
}

// The thread may only have been about to make the call, so one that a signal cannot interrupt
// must be left alone. These are the calls that Linux restarts under SA_RESTART.
static bool would_block(struct system_call call)
{
    const long *a = call.arguments;
    switch (call.number) {
    case SYS_read:
    case SYS_readv:
    case SYS_preadv2:
    case SYS_accept:
    case SYS_accept4:
    case SYS_mq_timedreceive:
        return must_wait(a[0], POLLIN, 0);
    case SYS_recvfrom:
    case SYS_recvmmsg:
        return must_wait(a[0], POLLIN, a[3]);
    case SYS_recvmsg:
        return must_wait(a[0], POLLIN, a[2]);
    case SYS_write:
    case SYS_writev:
    case SYS_pwritev2:
    case SYS_mq_timedsend:
        return must_wait(a[0], POLLOUT, 0);
    case SYS_sendto:
    case SYS_sendmmsg:
        return must_wait(a[0], POLLOUT, a[3]);
    case SYS_sendmsg:
        return must_wait(a[0], POLLOUT, a[2]);
    case SYS_connect:
        return is_blocking(a[0]);
    case SYS_ioctl:
        return is_blocking(a[0]) && is_pipe_or_device(a[0], (long)"");
    case SYS_openat:
        return !(a[2] & O_NONBLOCK) && is_pipe_or_device(a[0], a[1]);
    case SYS_wait4:
        return !(a[2] & WNOHANG);
    case SYS_waitid:
        return !(a[3] & WNOHANG);
    case SYS_flock:
        return !(a[1] & (LOCK_NB | LOCK_UN));
    case SYS_fcntl:
        return (int)a[1] == F_SETLKW || (int)a[1] == F_OFD_SETLKW;
    case SYS_futex:
        return (a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT ||
               (a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    }
    return false;
}

void restart_undo(ucontext_t *context)
{
    uintptr_t pc = context_pc(context);
    struct system_call call = context_system_call(context);
    if (call.number >= 0 && is_readable(pc, SYSTEM_CALL_SIZE) &&
        memcmp((void *)pc, &(uint32_t){SYSTEM_CALL_CODE}, SYSTEM_CALL_SIZE) == 0 &&
        would_block(call))
        context_skip_system_call(context, -EINTR);
}
