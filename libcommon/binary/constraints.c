#include "libcommon/binary/constraints.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MAX_ATTEMPTS = 256, MAX_CLAUSES = 8 };

struct rewriting {
    demangler_fn *demangler;
    int options, attempts;
    GString *text;
};

// The length of "S_" or "S1A_", which stands for an earlier part by its number; otherwise 0.
static size_t substitution_length(const char *at)
{
    size_t length = *at == 'S' ? 1 + strspn(at + 1, DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;
    return length && at[length] == '_' ? length + 1 : 0;
}

// Knows the grammar just well enough not to look for markers within names and numbers.
static const char *skip_token(const char *at)
{
    if (g_ascii_isdigit(*at)) {
        char *name;
        size_t length = strtoul(at, &name, 10);
        return name + strnlen(name, length);
    }
    if (substitution_length(at))
        return at + substitution_length(at);
    if (*at == 'L' && g_ascii_islower(at[1]))
        return at + 2 + strspn(at + 2, "n" DIGITS);
    if (g_str_has_prefix(at, "Dv") || g_str_has_prefix(at, "fp") || g_str_has_prefix(at, "TL"))
        return at + 2 + strspn(at + 2, DIGITS "_");
    size_t digits = *at ? strspn(at + 1, DIGITS) : 0;
    if (*at && strchr("TAE", *at) && at[1 + digits] == '_' && (*at != 'E' || digits < 2))
        return at + digits + 2;
    return at + (*at && strchr("STDC", *at) && at[1] ? 2 : *at != '\0');
}

static const char *skip_type(const char *at)
{
    at += strspn(at, "PROKV");
    at += g_str_has_prefix(at, "St") ? 2 : 0;
    int depth = 0;
    do {
        bool opens = strchr("INJXLF", *at) || (*at == 'D' && g_ascii_tolower(at[1]) == 't');
        depth += opens - (*at == 'E');
        at = skip_token(at);
    } while (*at && (depth > 0 || *at == 'I'));
    return at;
}

// Whether a parameter's declaration is too simple to hold a part that a substitution counts.
static bool is_uncounted(const char *declaration, const char *end)
{
    g_autofree char *text = g_strndup(declaration, end - declaration);
    if (text[1] == 'n')
        return strlen(text + 2) == 1 || (strlen(text + 2) == 2 && text[2] == 'D');
    unsigned names = 0;
    for (const char *at = text + 2; *at; at = skip_token(at))
        names += *at == 'I' ? 2 : g_ascii_isdigit(*at);
    return names <= 1;
}

static char *rewrite(struct rewriting *rewriting, const char *at, bool has_lost_count, int clauses);

// A requires-clause reaches to an E or to the end. The demangler tells which.
static char *rewrite_after_clause(struct rewriting *rewriting, const char *at, int clauses)
{
    size_t kept = rewriting->text->len;
    for (; clauses < MAX_CLAUSES && rewriting->attempts < MAX_ATTEMPTS; at = skip_token(at)) {
        if (*at && *at != 'E')
            continue;
        g_string_truncate(rewriting->text, kept);
        char *name = rewrite(rewriting, at, true, clauses + 1);
        if (name || !*at)
            return name;
    }
    return NULL;
}

static char *rewrite(struct rewriting *rewriting, const char *at, bool has_lost_count, int clauses)
{
    rewriting->attempts++;
    for (const char *end; *at; at = end) {
        end = skip_token(at);
        if (*at == 'Q')
            return rewrite_after_clause(rewriting, end, clauses);
        if (*at == 'T' && (at[1] == 'k' || at[1] == 'n')) {
            end = skip_type(end);
            has_lost_count |= !is_uncounted(at, end);
        } else if (has_lost_count && substitution_length(at) > strlen("S_")) {
            g_string_append(rewriting->text, "3...");
        } else if (!g_str_has_prefix(at, "Tp") && !g_str_has_prefix(at, "Ty")) {
            g_string_append_len(rewriting->text, at, end - at);
        }
    }
    return rewriting->demangler(rewriting->text->str, rewriting->options);
}

char *constraints_demangle(const char *symbol, demangler_fn *demangler, int options)
{
    if (!g_str_has_prefix(symbol, "_Z") || !strpbrk(symbol, "QT"))
        return NULL;
    g_autoptr(GString) text = g_string_new("_Z");
    return rewrite(&(struct rewriting){demangler, options, 0, text}, symbol + 2, false, 0);
}
