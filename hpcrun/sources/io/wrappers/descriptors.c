// Counts the bytes that move through descriptors.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <sys/uio.h>
#include <unistd.h>

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
ssize_t __pread_chk(int fd, void *bytes, size_t size, off_t at, size_t room);
ssize_t __pread64_chk(int fd, void *bytes, size_t size, off_t at, size_t room);

#define COUNTED(direction, name, parameters, arguments)                                            \
    WRAPPER(ssize_t, name, parameters)                                                             \
    {                                                                                              \
        ssize_t moved = CALL_NEXT(name, arguments);                                                \
        if (moved > 0)                                                                             \
            hpcrun_io_count(direction, NULL, moved);                                               \
        return moved;                                                                              \
    }

#define BLOCK(direction, name) COUNTED(direction, name, (int fd, void *b, size_t n), (fd, b, n))
#define BLOCK_AT(direction, name)                                                                  \
    COUNTED(direction, name, (int fd, void *b, size_t n, off_t at), (fd, b, n, at))
#define CHECKED_AT(name)                                                                           \
    COUNTED(IO_READ, name, (int fd, void *b, size_t n, off_t at, size_t room), (fd, b, n, at, room))
#define VECTOR(direction, name)                                                                    \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n), (fd, v, n))
#define VECTOR_AT(direction, name)                                                                 \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at))
#define VECTOR_WITH_FLAGS(direction, name)                                                         \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n, off_t at, int flags),          \
            (fd, v, n, at, flags))

BLOCK(IO_READ, read)
COUNTED(IO_READ, __read_chk, (int fd, void *b, size_t n, size_t room), (fd, b, n, room))
BLOCK_AT(IO_READ, pread)
BLOCK_AT(IO_READ, pread64)
CHECKED_AT(__pread_chk)
CHECKED_AT(__pread64_chk)
VECTOR(IO_READ, readv)
VECTOR_AT(IO_READ, preadv)
VECTOR_AT(IO_READ, preadv64)
VECTOR_WITH_FLAGS(IO_READ, preadv2)
VECTOR_WITH_FLAGS(IO_READ, preadv64v2)

BLOCK(IO_WRITE, write)
BLOCK_AT(IO_WRITE, pwrite)
BLOCK_AT(IO_WRITE, pwrite64)
VECTOR(IO_WRITE, writev)
VECTOR_AT(IO_WRITE, pwritev)
VECTOR_AT(IO_WRITE, pwritev64)
VECTOR_WITH_FLAGS(IO_WRITE, pwritev2)
VECTOR_WITH_FLAGS(IO_WRITE, pwritev64v2)
