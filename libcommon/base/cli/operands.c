#include "libcommon/base/cli/operands.h"

#include "libcommon/messages/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool operands_are_missing(int count)
{
    return count == 0 && isatty(STDIN_FILENO);
}

static bool add_once(GPtrArray *paths, GHashTable *seen, const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        return false;
    if (g_hash_table_add(seen, resolved)) {
        size_t length = strlen(path);
        while (length > 1 && path[length - 1] == '/')
            length--;
        g_ptr_array_add(paths, g_strndup(path, length));
    }
    return true;
}

// Half a list would give half a profile, so a failure to read it is not taken for its end.
static bool add_lines(GPtrArray *paths, GHashTable *seen, struct error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autofree char *buffer = NULL;
    size_t capacity = 0;
    while (getline(&buffer, &capacity, stdin) >= 0) {
        char *rest = buffer;
        if (g_str_has_prefix(rest, byte_order_mark))
            rest += strlen(byte_order_mark);
        for (char *line; (line = strsep(&rest, "\r\n"));) {
            // A name may end in a space, so the line is tried as it stands first.
            if (!add_once(paths, seen, line) && *g_strstrip(line) && !add_once(paths, seen, line))
                message_warn("skipping a line of stdin that is no path: %.200s", line);
        }
    }
    return feof(stdin) || error_from_errno(err, "cannot read the paths from stdin");
}

GPtrArray *operands_collect(int count, char **arguments, struct error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (int i = 0; i < count; i++) {
        if (!add_once(paths, seen, arguments[i])) {
            error_from_errno(err, "cannot open %s", arguments[i]);
            return NULL;
        }
    }
    if (count == 0 && !add_lines(paths, seen, err))
        return NULL;
    if (paths->len == 0) {
        error_set(err, "no input: name a path, or pipe one in from the stage before");
        return NULL;
    }
    return g_steal_pointer(&paths);
}
