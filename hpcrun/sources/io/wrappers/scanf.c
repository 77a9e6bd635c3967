// Counts the bytes of formatted input. scanf does not say how many it took, and a pipe has no
// position to compare, so it reads from a stream of ours that hands on the program's bytes.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

typedef int scan_function(FILE *file, const char *format, va_list values);
scan_function __isoc99_vfscanf, __isoc23_vfscanf;

struct relay {
    FILE *from, *stream;
    size_t bytes, last_count;
    char buffer[128];
};

// Waits for one byte, as scanf would have, and adds only what is already in the stream's buffer.
// The two pointers are glibc's ABI: its getc_unlocked macro compiles them into programs.
static ssize_t relay_read(void *cookie, char *bytes, size_t room)
{
    struct relay *relay = cookie;
    FILE *from = relay->from;
    relay->last_count = 0;
    if (NEXT(getc_unlocked)(from) == EOF)
        return feof_unlocked(from) ? 0 : -1;
    size_t count = MIN(room, (size_t)(from->_IO_read_end - from->_IO_read_ptr) + 1);
    memcpy(bytes, from->_IO_read_ptr - 1, count);
    from->_IO_read_ptr += count - 1;
    relay->bytes += relay->last_count = count;
    return (ssize_t)count;
}

static bool relay_open(struct relay *relay)
{
    struct thread *thread = hpcrun_enter();
    if (!thread)
        return false;
    int saved_errno = errno;
    relay->stream = fopencookie(relay, "r", (cookie_io_functions_t){.read = relay_read});
    if (relay->stream) {
        setvbuf(relay->stream, relay->buffer, _IOFBF, sizeof relay->buffer);
        __fsetlocking(relay->stream, FSETLOCKING_BYCALLER);
    }
    errno = saved_errno;
    sample_leave(thread);
    if (relay->stream)
        flockfile(relay->from);
    return relay->stream;
}

// What scanf left is the end of the last read, so it is still in the program's buffer.
static void relay_close(void *argument)
{
    struct relay *relay = argument;
    size_t left = relay->stream->_IO_read_end - relay->stream->_IO_read_ptr;
    left = MIN(left, relay->last_count);
    relay->from->_IO_read_ptr -= left;
    relay->bytes -= left;
    funlockfile(relay->from);
    int saved_errno = errno;
    __fpurge(relay->stream);
    fclose(relay->stream);
    errno = saved_errno;
}

static int scan(scan_function *real, struct relay *relay, const char *format, va_list values)
{
    if (fwide(relay->from, -1) > 0 || !__freadable(relay->from) || !relay_open(relay))
        return real(relay->from, format, values);
    int result;
    pthread_cleanup_push(relay_close, relay);
    result = real(relay->stream, format, values);
    pthread_cleanup_pop(true);
    return result;
}

// Defines the form with `...` and the one with a va_list. The rest of the arguments are their
// parameters.
#define SCAN(name, list_name, real, stream, ...)                                                   \
    WRAPPER(int, list_name, (__VA_ARGS__, va_list values))                                         \
    {                                                                                              \
        struct relay relay = {.from = (stream)};                                                   \
        int result = scan(NEXT(real), &relay, format, values);                                     \
        hpcrun_io_count(IO_READ, relay.from, relay.bytes);                                         \
        return result;                                                                             \
    }                                                                                              \
    WRAPPER(int, name, (__VA_ARGS__, ...))                                                         \
    {                                                                                              \
        struct relay relay = {.from = (stream)};                                                   \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        int result = scan(NEXT(real), &relay, format, values);                                     \
        va_end(values);                                                                            \
        hpcrun_io_count(IO_READ, relay.from, relay.bytes);                                         \
        return result;                                                                             \
    }

// Each C standard has its own scanf.
#define SCAN_FAMILY(prefix)                                                                        \
    SCAN(prefix##scanf, prefix##vscanf, prefix##vfscanf, stdin, const char *format)                \
    SCAN(prefix##fscanf, prefix##vfscanf, prefix##vfscanf, file, FILE *file, const char *format)

SCAN_FAMILY()
SCAN_FAMILY(__isoc99_)
SCAN_FAMILY(__isoc23_)
