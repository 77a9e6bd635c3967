// Signal-safe.
#include "hpcrun/loader/path_text.h"

#include <string.h>

#include "libcommon/guest/signal_safe.h"

bool path_join(char path[PATH_MAX], const char *const *parts)
{
    for (size_t used = 0; *parts; parts++) {
        size_t length = strlen(*parts);
        if (length >= PATH_MAX - used) {
            path[0] = '\0';
            return false;
        }
        memcpy(path + used, *parts, length + 1);
        used += length;
    }
    return true;
}

const char *hex_text(char buffer[HEX_TEXT_SIZE], uint64_t number)
{
    char *text = buffer + HEX_TEXT_SIZE - 1;
    *text = '\0';
    do
        *--text = "0123456789abcdef"[number % 16];
    while (number /= 16);
    return text;
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
