#include "hpcmerge/contexts/python_names.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/python_files.h"
#include "libcommon/formats/database/source_text.h"

#include <string.h>

enum { NESTING_MAX = 100 }; // Python allows no more

// An outline has, for each line from 1, what Python puts before the name of a function that starts
// there: "", "Solver." or "main.<locals>.".
struct outline {
    GPtrArray *prefixes;
    GStringChunk *strings;
};

static void outline_free(void *pointer)
{
    struct outline *outline = pointer;
    g_ptr_array_unref(outline->prefixes);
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

// What a statement that defines a class or a function adds to the prefix; else NULL.
static char *prefix_within(const char *statement, const char *outer)
{
    const char *class = after_keyword(statement, "class");
    const char *name =
        class ?: after_keyword(after_keyword(statement, "async") ?: statement, "def");
    return name ? g_strdup_printf("%s%.*s.%s", outer, (int)MIN(strcspn(name, "(: \t\\\n"), 256),
                                  name, class ? "" : "<locals>.")
                : NULL;
}

static void outline_read(struct outline *outline, const char *text)
{
    struct {
        size_t indent;
        const char *prefix;
    } scopes[NESTING_MAX + 1] = {{0, ""}};
    unsigned depth = 0;
    for (const char *end; *text; text = end) {
        size_t indent = strspn(text, " \t\f");
        bool is_blank = strchr("#\r\n", text[indent]);
        while (!is_blank && depth && indent <= scopes[depth].indent)
            depth--;
        end = skip_statement(text);
        for (const char *at = text; at < end; at++)
            if (at == text || at[-1] == '\n')
                g_ptr_array_add(outline->prefixes, (char *)scopes[depth].prefix);
        g_autofree char *inner = prefix_within(text + indent, scopes[depth].prefix);
        if (inner && depth < NESTING_MAX) {
            scopes[++depth].indent = indent;
            scopes[depth].prefix = g_string_chunk_insert(outline->strings, inner);
        }
    }
}

static const char *find_prefix(GHashTable *outlines, const char *source,
                               const struct source_identity *identity, uint32_t line)
{
    struct outline *outline = g_hash_table_lookup(outlines, source);
    if (!outline) {
        outline = g_new(struct outline, 1);
        *outline = (struct outline){g_ptr_array_new(), g_string_chunk_new(1024)};
        g_hash_table_insert(outlines, g_strdup(source), outline);
        AUTO(mapped_file_close) struct mapped_file file = {0};
        struct error ignored;
        if (source_identity_fits(identity, source) && mapped_file_open(&file, source, &ignored) &&
            file.size && file.size <= MAX_SOURCE_BYTES) {
            g_autofree char *text = g_strndup((const char *)file.bytes, file.size);
            outline_read(outline, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0));
        }
    }
    return line - 1 < outline->prefixes->len ? outline->prefixes->pdata[line - 1] : "";
}

char *python_name(GHashTable *outlines, const struct logical_function *function, const char *source,
                  const struct source_identity *identity)
{
    g_autofree char *module = python_module_name(function->file);
    bool lacks_classes = function->is_mangled && source && g_path_is_absolute(source);
    return g_strconcat(module ?: "", module ? "." : "",
                       lacks_classes ? find_prefix(outlines, source, identity, function->line) : "",
                       function->name, NULL);
}
