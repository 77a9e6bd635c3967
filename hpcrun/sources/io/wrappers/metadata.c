// Counts the calls that move no data.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

// A program may have these whatever our headers know. Before glibc 2.33, stat is one of them.
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int fd, const char *path, int flags);
int __openat64_2(int fd, const char *path, int flags);
int __xstat(int version, const char *path, struct stat *status);
int __xstat64(int version, const char *path, struct stat64 *status);
int __lxstat(int version, const char *path, struct stat *status);
int __lxstat64(int version, const char *path, struct stat64 *status);
int __fxstat(int version, int fd, struct stat *status);
int __fxstat64(int version, int fd, struct stat64 *status);
int __fxstatat(int version, int fd, const char *path, struct stat *status, int flags);
int __fxstatat64(int version, int fd, const char *path, struct stat64 *status, int flags);
#if !__GLIBC_PREREQ(2, 34)
int close_range(unsigned first, unsigned last, int flags);
void closefrom(int first);
#endif

// The path of a call that has failed may be no string at all.
static const char *readable(const char *path, bool has_failed)
{
    return has_failed && (errno == EFAULT || errno == EINVAL || errno == EBADF) ? NULL : path;
}

// `opened` is the descriptor of the call's `result`, or -1.
#define OPENING(call, folder, name, opened)                                                        \
    IO_CALL(call, .kind = KEY_FILE_OPEN, .new_fd = (opened), .fd = (folder),                       \
            .path = readable(name, (opened) < 0))

#define WITH_MODE(name, folder, arguments, ...)                                                    \
    WRAPPER(int, name, (__VA_ARGS__, int flags, ...))                                              \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;                       \
        mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;                                         \
        va_end(rest);                                                                              \
        return OPENING(CALL_NEXT(name, arguments), folder, path, result);                          \
    }

#define OPEN(name, folder, parameters, arguments)                                                  \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        return OPENING(CALL_NEXT(name, arguments), folder, path, result);                          \
    }

#define OPEN_STREAM(name, parameters, arguments)                                                   \
    WRAPPER(FILE *, name, parameters)                                                              \
    {                                                                                              \
        return OPENING(CALL_NEXT(name, arguments), path || !result ? AT_FDCWD : result->_fileno,   \
                       path, result ? result->_fileno : -1);                                       \
    }

#define ON_PATH(call_kind, name, folder, parameters, arguments)                                    \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        return IO_CALL(CALL_NEXT(name, arguments), .kind = (call_kind), .fd = (folder),            \
                       .path = readable(path, result < 0));                                        \
    }
#define STAT(name, parameters, arguments)                                                          \
    ON_PATH(KEY_FILE_STAT, name, AT_FDCWD, parameters, arguments)
#define STAT_AT(name, parameters, arguments) ON_PATH(KEY_FILE_STAT, name, fd, parameters, arguments)
#define OTHER(name, parameters, arguments)                                                         \
    ON_PATH(KEY_FILE_OTHER, name, AT_FDCWD, parameters, arguments)
#define OTHER_AT(name, parameters, arguments)                                                      \
    ON_PATH(KEY_FILE_OTHER, name, fd, parameters, arguments)

#define ON_DESCRIPTOR(call_kind, type, name, parameters, arguments)                                \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        return IO_CALL(CALL_NEXT(name, arguments), .kind = (call_kind), .fd = fd);                 \
    }

// MPI-IO takes locks around its accesses. Every command has at most one more argument, a word.
#define CONTROL(name)                                                                              \
    WRAPPER(int, name, (int fd, int command, ...))                                                 \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, command);                                                                   \
        void *argument = va_arg(rest, void *);                                                     \
        va_end(rest);                                                                              \
        if (command != F_SETLK && command != F_SETLKW && command != F_OFD_SETLK &&                 \
            command != F_OFD_SETLKW)                                                               \
            return NEXT(name)(fd, command, argument);                                              \
        return IO_CALL(NEXT(name)(fd, command, argument), .kind = KEY_FILE_OTHER, .fd = fd);       \
    }

// Those that also have a form for 64-bit offsets.
#define FAMILY(bits)                                                                               \
    WITH_MODE(open##bits, AT_FDCWD, (path, flags, mode), const char *path)                         \
    WITH_MODE(openat##bits, fd, (fd, path, flags, mode), int fd, const char *path)                 \
    OPEN(__open##bits##_2, AT_FDCWD, (const char *path, int flags), (path, flags))                 \
    OPEN(__openat##bits##_2, fd, (int fd, const char *path, int flags), (fd, path, flags))         \
    OPEN(creat##bits, AT_FDCWD, (const char *path, mode_t mode), (path, mode))                     \
    OPEN(mkstemp##bits, AT_FDCWD, (char *path), (path))                                            \
    OPEN(mkostemp##bits, AT_FDCWD, (char *path, int flags), (path, flags))                         \
    OPEN_STREAM(fopen##bits, (const char *path, const char *mode), (path, mode))                   \
    OPEN_STREAM(freopen##bits, (const char *path, const char *mode, FILE *old), (path, mode, old)) \
    STAT(stat##bits, (const char *path, void *to), (path, to))                                     \
    STAT(lstat##bits, (const char *path, void *to), (path, to))                                    \
    STAT(statfs##bits, (const char *path, void *to), (path, to))                                   \
    STAT(statvfs##bits, (const char *path, void *to), (path, to))                                  \
    STAT(__xstat##bits, (int v, const char *path, void *to), (v, path, to))                        \
    STAT(__lxstat##bits, (int v, const char *path, void *to), (v, path, to))                       \
    STAT_AT(fstatat##bits, (int fd, const char *path, void *to, int flags), (fd, path, to, flags)) \
    STAT_AT(__fxstatat##bits, (int v, int fd, const char *path, void *to, int flags),              \
            (v, fd, path, to, flags))                                                              \
    ON_DESCRIPTOR(KEY_FILE_STAT, int, fstat##bits, (int fd, void *to), (fd, to))                   \
    ON_DESCRIPTOR(KEY_FILE_STAT, int, __fxstat##bits, (int v, int fd, void *to), (v, fd, to))      \
    ON_DESCRIPTOR(KEY_FILE_SEEK, off_t, lseek##bits, (int fd, off_t at, int from), (fd, at, from)) \
    OTHER(truncate##bits, (const char *path, off_t size), (path, size))                            \
    ON_DESCRIPTOR(KEY_FILE_OTHER, int, ftruncate##bits, (int fd, off_t size), (fd, size))          \
    ON_DESCRIPTOR(KEY_FILE_OTHER, int, fallocate##bits, (int fd, int mode, off_t at, off_t size),  \
                  (fd, mode, at, size))                                                            \
    ON_DESCRIPTOR(KEY_FILE_OTHER, int, posix_fallocate##bits, (int fd, off_t at, off_t size),      \
                  (fd, at, size))                                                                  \
    CONTROL(fcntl##bits)

FAMILY()
FAMILY(64)

STAT(access, (const char *path, int mode), (path, mode))
STAT_AT(faccessat, (int fd, const char *path, int mode, int flags), (fd, path, mode, flags))
STAT_AT(statx, (int fd, const char *path, int flags, unsigned mask, void *to),
        (fd, path, flags, mask, to))
OTHER(unlink, (const char *path), (path))
OTHER(remove, (const char *path), (path))
OTHER(rmdir, (const char *path), (path))
OTHER(mkdir, (const char *path, mode_t mode), (path, mode))
OTHER(rename, (const char *path, const char *to), (path, to))
OTHER_AT(unlinkat, (int fd, const char *path, int flags), (fd, path, flags))
OTHER_AT(mkdirat, (int fd, const char *path, mode_t mode), (fd, path, mode))
OTHER_AT(renameat, (int fd, const char *path, int folder, const char *to), (fd, path, folder, to))
ON_DESCRIPTOR(KEY_FILE_OTHER, int, flock, (int fd, int operation), (fd, operation))
ON_DESCRIPTOR(KEY_FILE_SYNC, int, fsync, (int fd), (fd))
ON_DESCRIPTOR(KEY_FILE_SYNC, int, fdatasync, (int fd), (fd))
ON_DESCRIPTOR(KEY_FILE_SYNC, int, sync_file_range, (int fd, off_t at, off_t size, unsigned flags),
              (fd, at, size, flags))

WRAPPER(DIR *, opendir, (const char *path))
{
    return OPENING(NEXT(opendir)(path), AT_FDCWD, path, result ? dirfd(result) : -1);
}

WRAPPER(int, closedir, (DIR * folder))
{
    DIR *volatile given = folder; // glibc accepts NULL, though its header says otherwise.
    return IO_CLOSE(NEXT(closedir)(folder), given ? dirfd(given) : -1);
}

WRAPPER(int, close, (int fd))
{
    return IO_CLOSE(NEXT(close)(fd), fd);
}

// The rest only end what a descriptor stood for.
WRAPPER(int, pclose, (FILE * stream))
{
    int fd = stream->_fileno, status = NEXT(pclose)(stream);
    hpcrun_io_forget_range(fd, fd);
    return status;
}

#define FORGETTING(name, parameters, first, last, ...)                                             \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        int result = NEXT_IF_ANY(name, __VA_ARGS__);                                               \
        hpcrun_io_forget_range(first, last);                                                       \
        return result;                                                                             \
    }
FORGETTING(dup2, (int old, int fd), fd, fd, old, fd)
FORGETTING(dup3, (int old, int fd, int flags), fd, fd, old, fd, flags)
FORGETTING(close_range, (unsigned first, unsigned last, int flags), first, last, first, last, flags)

WRAPPER(void, closefrom, (int first))
{
    if (NEXT(closefrom))
        NEXT(closefrom)(first);
    hpcrun_io_forget_range(first > 0 ? first : 0, UINT_MAX);
}
