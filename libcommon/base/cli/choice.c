#include "libcommon/base/cli/choice.h"

#include <glib.h>
#include <string.h>

typedef bool match_fn(const char *name, const char *text);

static bool is_same(const char *name, const char *text)
{
    return g_str_equal(name, text);
}

static bool is_same_in_any_case(const char *name, const char *text)
{
    return g_ascii_strcasecmp(name, text) == 0;
}

// "FAULTS" before "FAULTS (by variable)", and "cputime" for "CPUTIME (sec)".
static bool lacks_only_the_unit(const char *name, const char *text)
{
    const char *unit = strrchr(name, '(');
    size_t length = strlen(text);
    return unit && (size_t)(unit - name) == length + 1 &&
           g_ascii_strncasecmp(name, text, length) == 0;
}

static bool starts(const char *name, const char *text)
{
    return *text && g_ascii_strncasecmp(name, text, strlen(text)) == 0;
}

static bool starts_a_word(const char *name, const char *text)
{
    for (const char *c = name; *c; c++) {
        if (!g_ascii_isalnum(*c) && starts(c + 1, text))
            return true;
    }
    return false;
}

static char *list_names(const char *const *names, size_t count, match_fn *matches, const char *text)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (!matches || matches(names[i], text))
            g_string_append_printf(list, "%s'%s'", list->len ? ", " : "", names[i]);
    }
    return g_string_free(list, false);
}

bool choice_find(const char *what, const char *text, const char *const *names, size_t count,
                 size_t *index, struct error *err)
{
    static match_fn *const rules[] = {is_same, is_same_in_any_case, lacks_only_the_unit, starts,
                                      starts_a_word};
    for (size_t rule = 0; rule < G_N_ELEMENTS(rules); rule++) {
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            if (rules[rule](names[i], text) && found++ == 0)
                *index = i;
        }
        if (found == 1 || (found && rules[rule] == is_same))
            return true;
        if (found) {
            g_autofree char *list = list_names(names, count, rules[rule], text);
            return error_set(err, "the %s '%.200s' could be any of %s", what, text, list);
        }
    }
    g_autofree char *list = list_names(names, count, NULL, NULL);
    return error_set(err, "there is no %s '%.200s'; the choices are %s", what, text, list);
}
