// A preload that holds up one tool, STALLED_TOOL, when it opens a file whose name ends in
// STALLED_FILE, until a file named "go" exists.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
    va_end(rest);
    const char *tool = getenv("STALLED_TOOL"), *ending = getenv("STALLED_FILE");
    if (tool && ending && strcmp(program_invocation_short_name, tool) == 0 &&
        strlen(path) >= strlen(ending) && strcmp(path + strlen(path) - strlen(ending), ending) == 0)
        while (access("go", F_OK) != 0)
            usleep(10000);
    return openat(AT_FDCWD, path, flags, mode);
}
