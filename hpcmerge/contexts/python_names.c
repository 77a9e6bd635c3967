#include "hpcmerge/contexts/python_names.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/python_files.h"
#include "libcommon/formats/database/source_text.h"

#include <string.h>

enum { NESTING_MAX = 100 }; // Python allows no more

// A class or a function. Python puts the prefixes of all those around a function before its name.
struct scope {
    uint32_t outer;
    const char *prefix; // "Solver." or "main.<locals>."
};

struct outline {
    GArray *scopes;      // the first is the module
    GArray *line_scopes; // for each line from 1, the index of the scope that it lies in
    GStringChunk *strings;
};

static void outline_free(void *pointer)
{
    struct outline *outline = pointer;
    g_array_unref(outline->scopes);
    g_array_unref(outline->line_scopes);
    g_string_chunk_free(outline->strings);
    g_free(outline);
}

GHashTable *python_outlines_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, outline_free);
}

static const char *skip_string(const char *text)
{
    size_t quotes = text[1] == text[0] && text[2] == text[0] ? 3 : 1;
    const char *at = text + quotes;
    while (*at && strncmp(at, text, quotes) != 0)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + quotes : at;
}

// Strings, brackets and backslashes carry a statement over several lines.
static const char *skip_statement(const char *at)
{
    for (int depth = 0; *at && (*at != '\n' || depth > 0);) {
        depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
        if (*at == '"' || *at == '\'')
            at = skip_string(at);
        else if (*at == '#')
            at += strcspn(at, "\n");
        else if (*at++ == '\\' && *at)
            at += g_str_has_prefix(at, "\r\n") ? 2 : 1;
    }
    return at + !!*at;
}

static const char *after_keyword(const char *text, const char *keyword)
{
    size_t length = strlen(keyword);
    size_t blanks = strncmp(text, keyword, length) == 0 ? strspn(text + length, " \t") : 0;
    return blanks ? text + length + blanks : NULL;
}

// NULL unless the statement defines a class or a function.
static char *prefix_within(const char *statement)
{
    const char *class = after_keyword(statement, "class");
    const char *name =
        class ?: after_keyword(after_keyword(statement, "async") ?: statement, "def");
    return name ? g_strdup_printf("%.*s.%s", (int)MIN(strcspn(name, "(: \t\\\n"), 256), name,
                                  class ? "" : "<locals>.")
                : NULL;
}

static void outline_read(struct outline *outline, const char *text)
{
    struct {
        size_t indent;
        uint32_t index;
    } scopes[NESTING_MAX + 1] = {0};
    unsigned depth = 0;
    for (const char *end; *text && outline->line_scopes->len < MAX_SOURCE_LINES; text = end) {
        size_t indent = strspn(text, " \t\f");
        bool is_blank = strchr("#\r\n", text[indent]);
        while (!is_blank && depth && indent <= scopes[depth].indent)
            depth--;
        end = skip_statement(text);
        for (const char *at = text; at < end && outline->line_scopes->len < MAX_SOURCE_LINES; at++)
            if (at == text || at[-1] == '\n')
                g_array_append_val(outline->line_scopes, scopes[depth].index);
        g_autofree char *inner = prefix_within(text + indent);
        if (inner && depth < NESTING_MAX) {
            struct scope scope = {scopes[depth].index,
                                  g_string_chunk_insert(outline->strings, inner)};
            scopes[++depth].indent = indent;
            scopes[depth].index = outline->scopes->len;
            g_array_append_val(outline->scopes, scope);
        }
    }
}

static const struct outline *find_outline(GHashTable *outlines, const char *source,
                                          const struct source_identity *identity)
{
    struct outline *outline = g_hash_table_lookup(outlines, source);
    if (!outline) {
        outline = g_new(struct outline, 1);
        *outline =
            (struct outline){g_array_new(false, true, sizeof(struct scope)),
                             g_array_new(false, false, sizeof(uint32_t)), g_string_chunk_new(1024)};
        g_array_set_size(outline->scopes, 1);
        g_hash_table_insert(outlines, g_strdup(source), outline);
        AUTO(mapped_file_close) struct mapped_file file = {0};
        struct error ignored;
        if (source_identity_fits(identity, source) && mapped_file_open(&file, source, &ignored) &&
            file.size && file.size <= MAX_SOURCE_BYTES) {
            g_autofree char *text = g_strndup((const char *)file.bytes, file.size);
            outline_read(outline, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0));
        }
    }
    return outline;
}

static void prepend_scopes(GString *name, const struct outline *outline, uint32_t line)
{
    const struct scope *scopes = (const struct scope *)outline->scopes->data;
    if (line - 1 >= outline->line_scopes->len)
        return;
    for (uint32_t i = g_array_index(outline->line_scopes, uint32_t, line - 1); i;
         i = scopes[i].outer)
        g_string_prepend(name, scopes[i].prefix);
}

char *python_name(GHashTable *outlines, const struct logical_function *function, const char *source,
                  const struct source_identity *identity)
{
    g_autofree char *module = python_module_name(function->file);
    GString *name = g_string_new(function->name);
    if (function->is_mangled && source && g_path_is_absolute(source))
        prepend_scopes(name, find_outline(outlines, source, identity), function->line);
    if (module)
        g_string_prepend(g_string_prepend_c(name, '.'), module);
    return g_string_free(name, false);
}
