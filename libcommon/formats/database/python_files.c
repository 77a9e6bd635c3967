#include "libcommon/formats/database/python_files.h"

#include <glib.h>
#include <string.h>

#define FROZEN "<frozen "

static const char *after_last(const char *path, const char *part)
{
    const char *found = g_strrstr(path, part);
    return found ? found + strlen(part) : NULL;
}

const char *python_library_part(const char *path)
{
    if (g_str_has_prefix(path, FROZEN))
        return path + strlen(FROZEN);
    if (g_str_has_prefix(path, "<__array_function__")) // numpy's wrappers
        return "";
    const char *package =
        after_last(path, "/site-packages/") ?: after_last(path, "/dist-packages/");
    const char *version = after_last(path, "/lib/python3") ?: after_last(path, "/lib64/python3");
    const char *slash = version ? strchr(version, '/') : NULL;
    return package ?: slash ? slash + 1 : NULL;
}

// A package offers what is in its private files, and in the file that is named after it.
char *python_module_name(const char *path)
{
    const char *part = python_library_part(path);
    if (!part || !*part)
        return NULL;
    if (g_str_has_prefix(path, FROZEN))
        return g_strndup(part, strcspn(part, ">"));
    g_autofree char *stem = g_strndup(part, strcspn(part, "."));
    g_auto(GStrv) steps = g_strsplit(stem, "/", -1);
    for (unsigned count = g_strv_length(steps);
         count > 1 &&
         (steps[count - 1][0] == '_' || g_str_equal(steps[count - 1], steps[count - 2]));
         count--)
        g_clear_pointer(&steps[count - 1], g_free);
    return g_strjoinv(".", steps);
}
