#include "libcommon/analysis/views/names.h"

#include <glib.h>
#include <string.h>

#define ELLIPSIS "..."
enum { ELLIPSIS_LENGTH = sizeof ELLIPSIS - 1, MAX_HINT = 16, BRIEF_WIDTH = 52 };

// How much of a name to keep.
struct detail {
    unsigned template_depth;
    bool parameters;
    bool marks; // "<...>" and "(...)" stand for what is left out
};

bool name_has_any_prefix(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    }
    return false;
}

// The length of "operator<<", "operator()" or "operator new[]" at `at`, or 0.
static size_t operator_length(const char *name, const char *at)
{
    static const char *const symbols[] = {
        "()", "[]", " new[]", " delete[]", "<=>", "<<=", ">>=", "->*",
        "<<", ">>", "<=",     ">=",        "->",  "<",   ">",   " "};
    size_t length = strlen("operator");
    if (*at != 'o' || strncmp(at, "operator", length) != 0 ||
        (at > name && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        size_t symbol_length = strlen(symbols[i]);
        if (strncmp(at + length, symbols[i], symbol_length) == 0) {
            length += symbol_length;
            return length + (at[length] == ' ' && at[length + 1] == '<');
        }
    }
    return 0;
}

// Just past the bracket that closes the one at `at`, or the end of the name.
static const char *skip_brackets(const char *name, const char *at)
{
    for (long depth = 0; *at;) {
        size_t length = operator_length(name, at);
        if (!length) {
            depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
            length = 1;
        }
        at += length;
        if (depth <= 0)
            break;
    }
    return at;
}

// A bracket after a space, "::" or a dot is part of the name: "(anonymous namespace)",
// "{lambda()#1}", "solve.<locals>.step".
static bool follows_a_word(const char *name, const char *at)
{
    return at > name && at[-1] != ' ' && at[-1] != ':' && at[-1] != '.';
}

// Demanglers write the return type of a template function before its name.
static const char *skip_return_type(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at;) {
        size_t length = operator_length(name, at);
        if (length)
            at += length;
        else if (*at == '(' && follows_a_word(name, at) &&
                 !(start == name && at == name + 8 && g_str_has_prefix(name, "decltype")))
            return at[-1] == '>' ? start : name;
        else if (strchr("<({[", *at))
            at = skip_brackets(name, at);
        else if (*at++ == ' ')
            start = at;
    }
    return name;
}

static char *shorten(const char *whole, struct detail detail)
{
    const char *name = skip_return_type(whole);
    GString *text = g_string_new(NULL);
    unsigned depth = 0;
    bool after_operator = false;
    for (const char *at = name; *at;) {
        size_t length = operator_length(name, at);
        bool is_attached = !length && (after_operator || follows_a_word(name, at));
        bool opens_template = *at == '<' && is_attached;
        bool is_left_out = (opens_template && depth >= detail.template_depth) ||
                           (*at == '(' && is_attached && !detail.parameters);
        after_operator = length > 0;
        if (is_left_out) {
            if (detail.marks)
                g_string_append(text, *at == '<'     ? "<" ELLIPSIS ">"
                                      : at[1] == ')' ? "()"
                                                     : "(" ELLIPSIS ")");
            at = skip_brackets(name, at);
            continue;
        }
        if (!length) {
            depth += opens_template - (*at == '>' && depth > 0);
            length = 1;
        }
        g_string_append_len(text, at, length);
        at += length;
    }
    return g_string_free(text, false);
}

static void cut_at(char *text, const char *mark)
{
    char *found = *text ? strstr(text + 1, mark) : NULL;
    if (found)
        *found = '\0';
}

// As in "memcpy [libc.so.6]". A label keeps its module.
static void cut_module(char *name)
{
    if (name[0] != '<' && g_str_has_suffix(name, "]"))
        cut_at(name, " [");
}

char *name_stem(const char *name)
{
    static const char *const suffixes[] = {" [clone ", " const",    ".constprop", ".isra", ".part.",
                                           ".cold",    ".lto_priv", ".llvm.",     "[abi:"};
    char *stem = shorten(name, (struct detail){0});
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        cut_at(stem, suffixes[i]);
    return g_strchomp(stem);
}

// As in "{lambda at a.cpp:12}".
static void cut_places(char *name)
{
    char *kept = name;
    for (bool in_braces = false; *name; name++) {
        if (in_braces && strncmp(name, " at ", strlen(" at ")) == 0)
            name += strcspn(name, "}") - 1;
        else
            *kept++ = *name;
        in_braces = *name == '{' || (in_braces && *name != '}');
    }
    *kept = '\0';
}

// Reads no more of a long text than could fit.
static bool fits(const char *text, size_t width)
{
    for (; *text && width; width--)
        text = g_utf8_next_char(text);
    return !*text;
}

// As in "loop at libm.so.6+0x1a2b".
static void cut_library_version(char *name)
{
    char *version = strstr(name, ".so");
    if (!version)
        return;
    const char *address = version + strspn(version, ".so0123456789");
    if (g_str_has_prefix(address, "+0x"))
        memmove(version, address, strlen(address) + 1);
}

static char *fold_path(const char *path, size_t width)
{
    const char *rest = path;
    for (const char *slash;
         !fits(rest, width - MIN(width, ELLIPSIS_LENGTH)) && (slash = strchr(rest + 1, '/'));)
        rest = slash;
    return g_strconcat(rest == path ? "" : ELLIPSIS, rest, NULL);
}

static char *cut_middle(const char *name, size_t width)
{
    size_t kept = MAX(width, ELLIPSIS_LENGTH + 2) - ELLIPSIS_LENGTH, head = kept / 3;
    if (fits(name, kept + ELLIPSIS_LENGTH))
        return g_strdup(name);
    const char *tail = g_utf8_offset_to_pointer(name + strlen(name), -(long)(kept - head));
    return g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(g_utf8_offset_to_pointer(name, head) - name),
                           name, tail);
}

char *name_fold(const char *name, size_t width)
{
    static const struct detail steps[] = {
        {G_MAXUINT, true, true}, {G_MAXUINT, false, true}, {1, false, true}, {0, false, true}, {0},
    };
    if (fits(name, width))
        return g_strdup(name);
    if (name[0] == '/')
        return fold_path(name, width);
    g_autofree char *folded = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_free(folded);
        folded = shorten(name, steps[i]);
        if (fits(folded, width))
            return g_steal_pointer(&folded);
    }
    cut_module(folded);
    cut_at(folded, " const");
    cut_library_version(folded);
    if (!fits(folded, width))
        cut_places(folded);
    if (fits(folded, width))
        return g_steal_pointer(&folded);
    // The class stays with its method.
    char *rest = folded;
    for (char *scope; (scope = strstr(rest, "::")) && strstr(scope + 2, "::");) {
        rest = scope + 2;
        if (fits(rest, width))
            return g_strdup(rest);
    }
    const char *method = strstr(rest, "::");
    if (method && fits(method, width - MIN(width, ELLIPSIS_LENGTH)))
        return g_strconcat(ELLIPSIS, method, NULL);
    return cut_middle(rest, width);
}

char *name_plain(const char *name)
{
    g_autofree char *stem = name_stem(name);
    cut_module(stem);
    cut_library_version(stem);
    cut_at(stem, "@plt");
    size_t skipped = g_str_has_prefix(stem, "std::") ? strlen("std::") : 0;
    return g_strdup(stem + skipped);
}

char *name_brief(const char *name)
{
    g_autofree char *plain = name_plain(name);
    return name_fold(plain, BRIEF_WIDTH);
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (c & 0x80);
}

// The word of `name` in which it first differs from `other`.
static char *telling_word(const char *name, const char *other)
{
    size_t start = 0, length = 0;
    while (name[start] && name[start] == other[start])
        start++;
    while (start > 0 && is_in_word(name[start - 1]))
        start--;
    while (name[start] && !is_in_word(name[start]))
        start++;
    while (is_in_word(name[start + length]))
        length++;
    g_autofree char *word = g_strndup(name + start, length);
    return cut_middle(word, MAX_HINT);
}

static char *fold_with_hint(const char *name, const char *hint, size_t width)
{
    size_t hint_width = g_utf8_strlen(hint, -1) + strlen(" []");
    g_autofree char *folded = name_fold(name, width > hint_width ? width - hint_width : 0);
    return g_strdup_printf("%s [%s]", folded, hint);
}

// A folded name, and two of the different names that fold to it.
struct rivals {
    const char *first, *second;
};

char **names_fold_apart(const char *const *names, const size_t *widths, size_t count)
{
    g_autoptr(GHashTable) by_fold = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    char **folded = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        folded[i] = name_fold(names[i], widths[i]);
        struct rivals *rivals = g_hash_table_lookup(by_fold, folded[i]);
        if (!rivals) {
            rivals = g_new0(struct rivals, 1);
            rivals->first = names[i];
            g_hash_table_insert(by_fold, g_strdup(folded[i]), rivals);
        } else if (!rivals->second && !g_str_equal(rivals->first, names[i])) {
            rivals->second = names[i];
        }
    }

    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        const struct rivals *rivals = g_hash_table_lookup(by_fold, folded[i]);
        if (!rivals->second || g_str_equal(folded[i], names[i]))
            continue;
        g_autofree char *hint = telling_word(
            names[i], g_str_equal(names[i], rivals->first) ? rivals->second : rivals->first);
        g_free(folded[i]);
        folded[i] = fold_with_hint(names[i], hint, widths[i]);
        const char *owner = g_hash_table_lookup(owners, folded[i]);
        if (!*hint || (owner && !g_str_equal(owner, names[i]))) { // One word is not enough.
            g_autofree char *code = g_strdup_printf("#%06x", g_str_hash(names[i]) & 0xffffff);
            g_free(folded[i]);
            folded[i] = fold_with_hint(names[i], code, widths[i]);
        } else if (!owner) {
            g_hash_table_insert(owners, folded[i], (char *)names[i]);
        }
    }
    return folded;
}
