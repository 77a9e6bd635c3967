// Names are full of characters that mean something in a regular expression, so a pattern also
// matches as plain text; and "*solve*", which is no regular expression, as a shell's wildcard.
#include "libcommon/analysis/views/patterns.h"

#include "libcommon/analysis/views/names.h"

#include <glib.h>

enum { MAX_PATTERN_LENGTH = 4096 };

static gboolean append_escaped(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *unused)
{
    g_autofree char *symbol = g_match_info_fetch(match, 0);
    g_autofree char *escaped = g_regex_escape_string(symbol, -1);
    g_string_append(out, escaped);
    return false;
}

// NULL if it is no regular expression. As one, "f()" would match every name with an f in it and
// "operator|" all names, so those symbols stand for themselves.
static GRegex *compile(const char *pattern)
{
    g_autoptr(GRegex) symbols =
        g_regex_new("(?<!\\\\)\\(\\)|(?<=operator)(\\[\\]|[+*|^]+)", 0, 0, NULL);
    g_autofree char *literal =
        g_regex_replace_eval(symbols, pattern, -1, 0, 0, append_escaped, NULL, NULL);
    return g_regex_new(literal, 0, 0, NULL);
}

static bool matches(const char *pattern, const GRegex *regex, const char *name, GError **failure)
{
    return strstr(name, pattern) ||
           (regex ? g_regex_match_full(regex, name, -1, 0, 0, NULL, failure)
                  : g_pattern_match_simple(pattern, name));
}

// A name that was copied from the summary must match too.
static bool mark(const struct database *db, const char *pattern, bool *marks, struct error *err)
{
    g_autoptr(GRegex) regex = compile(pattern);
    g_autoptr(GError) failure = NULL;
    for (uint32_t i = 0; i < db->function_count && !failure; i++) {
        const char *name = db->functions[i]->name;
        marks[i] |= matches(pattern, regex, name, &failure);
        g_autofree char *brief = marks[i] || failure ? NULL : name_brief(name);
        if (brief && !g_str_equal(brief, name))
            marks[i] = matches(pattern, regex, brief, &failure);
    }
    return !failure ||
           error_set(err, "the pattern '%.200s' takes too long to match; nest fewer repetitions",
                     pattern);
}

bool patterns_mark(const struct database *db, const char *const *patterns, bool **marks,
                   struct error *err)
{
    for (; patterns && *patterns; patterns++) {
        const char *pattern = *patterns;
        if (!*pattern || strlen(pattern) > MAX_PATTERN_LENGTH ||
            !g_utf8_validate(pattern, -1, NULL))
            return error_set(err, "a pattern is 1 to %d bytes of UTF-8", MAX_PATTERN_LENGTH);
        if (!*marks)
            *marks = g_new0(bool, db->function_count);
        if (!mark(db, pattern, *marks, err))
            return false;
    }
    return true;
}
