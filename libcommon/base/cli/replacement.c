#include "libcommon/base/cli/replacement.h"

// Takes text up to the next '=' that is not escaped.
static char *take_side(const char **text)
{
    GString *side = g_string_new(NULL);
    for (; **text && **text != '='; ++*text) {
        if (g_str_has_prefix(*text, "\\=") || g_str_has_prefix(*text, "\\\\"))
            ++*text;
        g_string_append_c(side, **text);
    }
    return g_string_free(side, FALSE);
}

static const char *without_leading_dots(const char *path)
{
    while (g_str_has_prefix(path, "./") && path[2] && path[2] != '/')
        path += 2;
    return path;
}

// Each rule takes two entries: FROM without "./" before it or slashes after it, and TO.
bool replacement_add(GPtrArray *rules, const char *text, struct error *err)
{
    const char *at = text;
    g_autofree char *from = take_side(&at);
    bool valid = *from && *at == '=';
    at += *at == '=';
    g_autofree char *to = take_side(&at);
    if (!valid || *at)
        return error_set(err, "-R takes FROM=TO, not '%s'; write an '=' in a path as '\\='", text);
    while (g_str_has_suffix(from, "/"))
        from[strlen(from) - 1] = '\0';
    g_ptr_array_add(rules, g_strdup(without_leading_dots(from)));
    g_ptr_array_add(rules, g_steal_pointer(&to));
    return true;
}

static char *place_below(const char *to, const char *rest)
{
    g_autofree char *here = g_path_is_absolute(to) || !*to ? g_strdup("") : g_get_current_dir();
    return g_build_filename(here, to, rest, NULL);
}

// Every library has a "." of its own, so that rule takes only the files that it finds.
static char *find_relative(const GPtrArray *rules, const char *path)
{
    for (guint i = 0; i < rules->len && !g_path_is_absolute(path); i += 2) {
        g_autofree char *moved =
            strcmp(rules->pdata[i], ".") == 0 ? place_below(rules->pdata[i + 1], path) : NULL;
        if (moved && g_file_test(moved, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&moved);
    }
    return NULL;
}

char *replacement_apply(const GPtrArray *rules, const char *path)
{
    guint best = rules->len;
    size_t longest = 0;
    path = without_leading_dots(path);
    for (guint i = 0; i < rules->len; i += 2) {
        size_t length = strlen(rules->pdata[i]);
        if (length >= longest && g_str_has_prefix(path, rules->pdata[i]) &&
            (path[length] == '/' || path[length] == '\0')) {
            longest = length;
            best = i;
        }
    }
    return best < rules->len ? place_below(rules->pdata[best + 1], path + longest)
                             : find_relative(rules, path);
}
