// The calls that a signal cuts short and that cannot be resumed where they were: samples wait
// until they return, and the first then carries all of their time.
// Signal-safe.
#include "hpcrun/runtime/signals.h"
#include "libcommon/primitives/masked_lock.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

#define UNINTERRUPTED(type, function, parameters, ...)                                             \
    EXPORT type function parameters                                                                \
    {                                                                                              \
        uint64_t held = claimed_signals & ~signal_mask_change(SIG_BLOCK, claimed_signals);         \
        type result = NEXT(function)(__VA_ARGS__);                                                 \
        signal_mask_change(SIG_UNBLOCK, held);                                                     \
        return result;                                                                             \
    }

// clang-format off
UNINTERRUPTED(ssize_t, sendfile, (int to, int from, off_t *offset, size_t size),
              to, from, offset, size)
UNINTERRUPTED(ssize_t, splice,
              (int from, loff_t *from_at, int to, loff_t *to_at, size_t size, unsigned flags),
              from, from_at, to, to_at, size, flags)
UNINTERRUPTED(ssize_t, copy_file_range,
              (int from, loff_t *from_at, int to, loff_t *to_at, size_t size, unsigned flags),
              from, from_at, to, to_at, size, flags)
UNINTERRUPTED(int, sendmmsg, (int fd, struct mmsghdr *messages, unsigned count, int flags),
              fd, messages, count, flags)
UNINTERRUPTED(int, recvmmsg,
              (int fd, struct mmsghdr *messages, unsigned count, int flags, struct timespec *limit),
              fd, messages, count, flags, limit)
UNINTERRUPTED(ssize_t, preadv2,
              (int fd, const struct iovec *parts, int count, off_t offset, int flags),
              fd, parts, count, offset, flags)
UNINTERRUPTED(ssize_t, pwritev2,
              (int fd, const struct iovec *parts, int count, off_t offset, int flags),
              fd, parts, count, offset, flags)
// On tmpfs these undo their work when interrupted, and so might never finish.
UNINTERRUPTED(int, fallocate, (int fd, int mode, off_t offset, off_t size), fd, mode, offset, size)
UNINTERRUPTED(int, posix_fallocate, (int fd, off_t offset, off_t size), fd, offset, size)
UNINTERRUPTED(int, tcdrain, (int fd), fd)
// clang-format on

// Offsets have 64 bits under either name.
EXPORT_ALSO_AS(sendfile64, sendfile);
EXPORT_ALSO_AS(preadv64v2, preadv2);
EXPORT_ALSO_AS(pwritev64v2, pwritev2);
EXPORT_ALSO_AS(fallocate64, fallocate);
EXPORT_ALSO_AS(posix_fallocate64, posix_fallocate);
