// glibc reaches the kernel through a table of functions for each kind of stream. It exports those
// tables and functions, so ours can take their places.
// Signal-safe, but for the start.
#include "hpcrun/sources/io/stdio_calls.h"

#include "hpcrun/loader/image.h"
#include "hpcrun/loader/linkage.h"
#include "hpcrun/sources/io/io.h"

#include <dlfcn.h>

enum { TABLE_WORDS = 21 };

static ssize_t (*real_read)(FILE *stream, void *bytes, ssize_t size);
static ssize_t (*real_write)(FILE *stream, const void *bytes, ssize_t size);
static off_t (*real_seek)(FILE *stream, off_t offset, int whence);
static int (*real_stat)(FILE *stream, void *status);
static int (*real_close)(FILE *stream);

// No wrapper sees wide characters, so their bytes count here.
static bool is_narrow(const FILE *stream)
{
    return stream->_mode <= 0;
}

static ssize_t follow_read(FILE *stream, void *bytes, ssize_t size)
{
    return IO_CALL(real_read(stream, bytes, size), .kind = KEY_FILE_READ, .fd = stream->_fileno,
                   .bytes = result, .is_counted = is_narrow(stream));
}

static ssize_t follow_write(FILE *stream, const void *bytes, ssize_t size)
{
    if (size <= 0)
        return real_write(stream, bytes, size);
    return IO_CALL(real_write(stream, bytes, size), .kind = KEY_FILE_WRITE, .fd = stream->_fileno,
                   .bytes = result, .is_counted = is_narrow(stream));
}

static off_t follow_seek(FILE *stream, off_t offset, int whence)
{
    return IO_CALL(real_seek(stream, offset, whence), .kind = KEY_FILE_SEEK, .fd = stream->_fileno);
}

static int follow_stat(FILE *stream, void *status)
{
    return IO_CALL(real_stat(stream, status), .kind = KEY_FILE_STAT, .fd = stream->_fileno);
}

static int follow_close(FILE *stream)
{
    return IO_CLOSE(real_close(stream), stream->_fileno);
}

static void replace(const char *table_name, const void *real, void *ours)
{
    void **table = dlsym(RTLD_NEXT, table_name);
    struct image libc;
    if (!real || !table || !image_find((uintptr_t)table, 0, &libc))
        return;
    for (int i = 0; i < TABLE_WORDS; i++)
        if (table[i] == real)
            linkage_store(libc.bias, (uintptr_t)&table[i] - libc.bias, ours);
}

#define FOLLOW(call)                                                                               \
    real_##call = dlsym(RTLD_NEXT, "_IO_file_" #call);                                             \
    replace("_IO_file_jumps", real_##call, follow_##call);                                         \
    replace("_IO_wfile_jumps", real_##call, follow_##call)

void stdio_calls_follow(void)
{
    FOLLOW(read);
    FOLLOW(write);
    FOLLOW(seek);
    FOLLOW(stat);
    FOLLOW(close);
    dlerror(); // The program must not find a failure of ours there.
}
