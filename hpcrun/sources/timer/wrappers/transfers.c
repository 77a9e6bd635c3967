// libhpcrun_timer.so, preloaded only where samples also come in the middle of a
// blocking transfer. The kernel restarts most of those; here are finished the ones that it does
// not: a transfer that has moved part of its bytes, and one on a socket with a timeout.
// Signal-safe.
#include "hpcrun/interpose/wait.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/raw_syscall.h"

#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

_Noreturn void __chk_fail(void);

struct transfer {
    struct blocking_call wait;
    int64_t start_ns;
    int fd, flags;
    short direction; // POLLIN or POLLOUT
    ssize_t (*move)(int fd, void *bytes, size_t size, int flags);
};

static struct transfer begin(int fd, short direction)
{
    struct transfer transfer = {.fd = fd, .direction = direction, .start_ns = clock_now_ns()};
    hpcrun_wait_begin(&transfer.wait, CLOCK_MONOTONIC, NULL);
    return transfer;
}

// Calling again at once would start the socket's timeout afresh at every sample.
static bool resumes(struct transfer *transfer)
{
    if (!hpcrun_wait_resumes(&transfer->wait, errno))
        return false;
    struct timeval timeout = {0};
    RAW_SYSCALL(getsockopt, transfer->fd, SOL_SOCKET,
                transfer->direction == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout,
                &(socklen_t){sizeof timeout});
    if (timeout.tv_sec > INT32_MAX || (!timeout.tv_sec && !timeout.tv_usec))
        return true;
    int64_t left_ns = timeout.tv_sec * NS_PER_SECOND + timeout.tv_usec * NS_PER_US -
                      (clock_now_ns() - transfer->start_ns);
    struct timespec left = timespec_from_ns(left_ns);
    struct pollfd socket = {.fd = transfer->fd, .events = transfer->direction};
    int ready = left_ns > 0 ? ppoll(&socket, 1, &left, NULL) : 0;
    if (ready == 0)
        errno = EAGAIN;
    return ready > 0;
}

#define RESUMED(transfer, call)                                                                    \
    ({                                                                                             \
        ssize_t result;                                                                            \
        while ((result = (call)) == -1 && resumes(transfer))                                       \
            ;                                                                                      \
        result;                                                                                    \
    })

// /dev/zero, /dev/random and /dev/urandom, which also ignore an offset.
static bool is_endless_device(const struct stat *status)
{
    dev_t device = S_ISCHR(status->st_mode) ? status->st_rdev : 0;
    return device == makedev(1, 5) || device == makedev(1, 8) || device == makedev(1, 9);
}

// Reads are only expected to be whole from those, or with MSG_WAITALL on a stream.
static bool is_meant_whole(const struct transfer *transfer)
{
    struct stat status = {0};
    int type = 0;
    if (transfer->direction == POLLOUT || transfer->fd < 0)
        return true;
    if ((transfer->flags & (MSG_WAITALL | MSG_PEEK | MSG_OOB)) == MSG_WAITALL)
        RAW_SYSCALL(getsockopt, transfer->fd, SOL_SOCKET, SO_TYPE, &type,
                    &(socklen_t){sizeof type});
    else
        RAW_SYSCALL(fstat, transfer->fd, &status);
    return type == SOCK_STREAM || is_endless_device(&status);
}

// Moves what is left of `parts` if a sample is why only `done` bytes were. Returns the total.
static ssize_t finish(struct transfer *transfer, const struct iovec *parts, size_t count,
                      ssize_t done)
{
    size_t before = 0; // the bytes of the parts that have been passed
    bool was_short = true;
    for (size_t i = 0; done > 0 && i < count;) {
        size_t offset = done - before;
        if (offset >= parts[i].iov_len) {
            before += parts[i++].iov_len;
            continue;
        }
        if (was_short && !(hpcrun_wait_resumes(&transfer->wait, EINTR) && is_meant_whole(transfer)))
            break;
        size_t size = parts[i].iov_len - offset;
        ssize_t moved =
            RESUMED(transfer, transfer->move(transfer->fd, (char *)parts[i].iov_base + offset, size,
                                             transfer->flags));
        errno = transfer->wait.saved_errno;
        if (moved <= 0)
            break;
        done += moved;
        was_short = (size_t)moved < size;
    }
    return done;
}

static ssize_t move_by_read(int fd, void *bytes, size_t size, int flags)
{
    (void)flags;
    return NEXT(read)(fd, bytes, size);
}

static ssize_t move_by_write(int fd, void *bytes, size_t size, int flags)
{
    (void)flags;
    return NEXT(write)(fd, bytes, size);
}

static ssize_t move_by_recv(int fd, void *bytes, size_t size, int flags)
{
    return NEXT(recv)(fd, bytes, size, flags);
}

static ssize_t move_by_send(int fd, void *bytes, size_t size, int flags)
{
    return NEXT(send)(fd, bytes, size, flags);
}

static ssize_t move_by_getrandom(int fd, void *bytes, size_t size, int flags)
{
    (void)fd;
    return NEXT(getrandom)(bytes, size, flags);
}

// The result of `call`, which moves `parts` and is continued by `mover`.
#define TRANSFER(fd, direction, mover, given_flags, parts, count, call)                            \
    ({                                                                                             \
        struct transfer transfer = begin(fd, direction);                                           \
        transfer.move = mover;                                                                     \
        transfer.flags = given_flags;                                                              \
        ssize_t done = RESUMED(&transfer, call);                                                   \
        done > 0 ? finish(&transfer, parts, count, done) : done;                                   \
    })
#define ONE(bytes, size) (&(struct iovec){(void *)(bytes), size})

EXPORT ssize_t read(int fd, void *bytes, size_t size)
{
    return TRANSFER(fd, POLLIN, move_by_read, 0, ONE(bytes, size), 1, NEXT(read)(fd, bytes, size));
}

EXPORT ssize_t readv(int fd, const struct iovec *parts, int count)
{
    return TRANSFER(fd, POLLIN, move_by_read, 0, parts, count, NEXT(readv)(fd, parts, count));
}

EXPORT ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    return TRANSFER(fd, POLLIN, move_by_read, 0, ONE(bytes, size), 1,
                    NEXT(pread)(fd, bytes, size, offset));
}

EXPORT ssize_t preadv(int fd, const struct iovec *parts, int count, off_t offset)
{
    return TRANSFER(fd, POLLIN, move_by_read, 0, parts, count,
                    NEXT(preadv)(fd, parts, count, offset));
}

EXPORT ssize_t write(int fd, const void *bytes, size_t size)
{
    return TRANSFER(fd, POLLOUT, move_by_write, 0, ONE(bytes, size), 1,
                    NEXT(write)(fd, bytes, size));
}

EXPORT ssize_t writev(int fd, const struct iovec *parts, int count)
{
    return TRANSFER(fd, POLLOUT, move_by_write, 0, parts, count, NEXT(writev)(fd, parts, count));
}

EXPORT ssize_t recv(int fd, void *bytes, size_t size, int flags)
{
    return TRANSFER(fd, POLLIN, move_by_recv, flags, ONE(bytes, size), 1,
                    move_by_recv(fd, bytes, size, flags));
}

EXPORT ssize_t recvfrom(int fd, void *bytes, size_t size, int flags, __SOCKADDR_ARG address,
                        socklen_t *length)
{
    return TRANSFER(fd, POLLIN, move_by_recv, flags, ONE(bytes, size), 1,
                    NEXT(recvfrom)(fd, bytes, size, flags, address, length));
}

EXPORT ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
    return TRANSFER(fd, POLLIN, move_by_recv, flags, message->msg_iov, message->msg_iovlen,
                    NEXT(recvmsg)(fd, message, flags));
}

EXPORT ssize_t send(int fd, const void *bytes, size_t size, int flags)
{
    return TRANSFER(fd, POLLOUT, move_by_send, flags, ONE(bytes, size), 1,
                    NEXT(send)(fd, bytes, size, flags));
}

EXPORT ssize_t sendto(int fd, const void *bytes, size_t size, int flags,
                      __CONST_SOCKADDR_ARG address, socklen_t length)
{
    return TRANSFER(fd, POLLOUT, move_by_send, flags, ONE(bytes, size), 1,
                    NEXT(sendto)(fd, bytes, size, flags, address, length));
}

EXPORT ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    return TRANSFER(fd, POLLOUT, move_by_send, flags, message->msg_iov, message->msg_iovlen,
                    NEXT(sendmsg)(fd, message, flags));
}

EXPORT ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    return TRANSFER(-1, POLLIN, move_by_getrandom, flags, ONE(bytes, size), 1,
                    move_by_getrandom(-1, bytes, size, flags));
}

EXPORT int accept(int fd, __SOCKADDR_ARG address, socklen_t *length)
{
    struct transfer transfer = begin(fd, POLLIN);
    return RESUMED(&transfer, NEXT(accept)(fd, address, length));
}

EXPORT int accept4(int fd, __SOCKADDR_ARG address, socklen_t *length, int flags)
{
    struct transfer transfer = begin(fd, POLLIN);
    return RESUMED(&transfer, NEXT(accept4)(fd, address, length, flags));
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
    struct transfer transfer = begin(fd, POLLOUT);
    int status = RESUMED(&transfer, NEXT(connect)(fd, address, length));
    if (status != 0 && errno == EAGAIN && address.__sockaddr__->sa_family != AF_UNIX)
        errno = EINPROGRESS; // how a connection over a network times out
    return status;
}

static size_t checked(size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return size;
}

EXPORT ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room)
{
    return read(fd, bytes, checked(size, room));
}

EXPORT ssize_t __pread_chk(int fd, void *bytes, size_t size, off_t offset, size_t room)
{
    return pread(fd, bytes, checked(size, room), offset);
}

EXPORT ssize_t __recv_chk(int fd, void *bytes, size_t size, size_t room, int flags)
{
    return recv(fd, bytes, checked(size, room), flags);
}

EXPORT ssize_t __recvfrom_chk(int fd, void *bytes, size_t size, size_t room, int flags,
                              __SOCKADDR_ARG address, socklen_t *length)
{
    return recvfrom(fd, bytes, checked(size, room), flags, address, length);
}

// Offsets have 64 bits under either name.
EXPORT_ALSO_AS(pread64, pread);
EXPORT_ALSO_AS(preadv64, preadv);
EXPORT_ALSO_AS(__pread64_chk, __pread_chk);
