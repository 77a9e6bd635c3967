// Counts the calls that move bytes through descriptors.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
ssize_t __pread_chk(int fd, void *bytes, size_t size, off_t at, size_t room);
ssize_t __pread64_chk(int fd, void *bytes, size_t size, off_t at, size_t room);

#define COUNTED(direction, name, parameters, arguments)                                            \
    WRAPPER(ssize_t, name, parameters)                                                             \
    {                                                                                              \
        return IO_CALL(CALL_NEXT(name, arguments), .kind = (direction), .fd = fd,                  \
                       .bytes = result);                                                           \
    }

#define BLOCK(direction, name) COUNTED(direction, name, (int fd, void *b, size_t n), (fd, b, n))
#define BLOCK_AT(direction, name)                                                                  \
    COUNTED(direction, name, (int fd, void *b, size_t n, off_t at), (fd, b, n, at))
#define CHECKED_AT(name)                                                                           \
    COUNTED(KEY_FILE_READ, name, (int fd, void *b, size_t n, off_t at, size_t room),               \
            (fd, b, n, at, room))
#define VECTOR(direction, name)                                                                    \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n), (fd, v, n))
#define VECTOR_AT(direction, name)                                                                 \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at))
#define VECTOR_WITH_FLAGS(direction, name)                                                         \
    COUNTED(direction, name, (int fd, const struct iovec *v, int n, off_t at, int flags),          \
            (fd, v, n, at, flags))

BLOCK(KEY_FILE_READ, read)
COUNTED(KEY_FILE_READ, __read_chk, (int fd, void *b, size_t n, size_t room), (fd, b, n, room))
BLOCK_AT(KEY_FILE_READ, pread)
BLOCK_AT(KEY_FILE_READ, pread64)
CHECKED_AT(__pread_chk)
CHECKED_AT(__pread64_chk)
VECTOR(KEY_FILE_READ, readv)
VECTOR_AT(KEY_FILE_READ, preadv)
VECTOR_AT(KEY_FILE_READ, preadv64)
VECTOR_WITH_FLAGS(KEY_FILE_READ, preadv2)
VECTOR_WITH_FLAGS(KEY_FILE_READ, preadv64v2)

BLOCK(KEY_FILE_WRITE, write)
BLOCK_AT(KEY_FILE_WRITE, pwrite)
BLOCK_AT(KEY_FILE_WRITE, pwrite64)
VECTOR(KEY_FILE_WRITE, writev)
VECTOR_AT(KEY_FILE_WRITE, pwritev)
VECTOR_AT(KEY_FILE_WRITE, pwritev64)
VECTOR_WITH_FLAGS(KEY_FILE_WRITE, pwritev2)
VECTOR_WITH_FLAGS(KEY_FILE_WRITE, pwritev64v2)

#define COPY(name, parameters, arguments)                                                          \
    WRAPPER(ssize_t, name, parameters)                                                             \
    {                                                                                              \
        int64_t start_ns = clock_now_ns();                                                         \
        ssize_t moved = CALL_NEXT(name, arguments);                                                \
        hpcrun_io_copy(start_ns, from, to, moved);                                                 \
        return moved;                                                                              \
    }
#define SEND(name) COPY(name, (int to, int from, off_t *at, size_t n), (to, from, at, n))
#define COPY_RANGE(name)                                                                           \
    COPY(name, (int from, off_t *from_at, int to, off_t *to_at, size_t n, unsigned flags),         \
         (from, from_at, to, to_at, n, flags))

SEND(sendfile)
SEND(sendfile64)
COPY_RANGE(copy_file_range)
COPY_RANGE(splice)
