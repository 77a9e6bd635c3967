#include "hpcstruct-lite/common/outline.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/binary.h"

enum { MAX_SOURCE_BYTES = 64 << 20, TAB_WIDTH = 8 };

struct outlines {
    GHashTable *by_path; // of GArray of struct statement, ascending
    GMutex lock;
};

enum ending { NOT_A_LOOP, BY_INDENT, BY_END_DO };

struct open_statement {
    guint index, indent;
    enum ending ending;
};

struct scanner {
    GArray *statements, *open;
    struct statement next; // what directives have said of it
    bool is_fortran, in_directive;
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static const char *skip_word(const char *text)
{
    while (g_ascii_isalnum(*text) || *text == '_')
        text++;
    return text;
}

// What follows `word` at the start of the text, or NULL.
static const char *after_word(const struct scanner *scanner, const char *text, const char *word)
{
    size_t length = strlen(word);
    bool matches = (scanner->is_fortran ? g_ascii_strncasecmp : strncmp)(text, word, length) == 0;
    return matches && skip_word(text) == text + length ? skip_blanks(text + length) : NULL;
}

// As in `FOR_EACH(item, list) {`.
static bool is_loop_macro(const char *text)
{
    const char *rest = skip_blanks(text + strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"));
    const char *close = strrchr(rest, ')');
    return rest > text && *rest == '(' && close && strchr("{", *skip_blanks(close + 1));
}

static enum ending classify_head(const struct scanner *scanner, const char *text, guint indent)
{
    static const char *const keywords[] = {"do", "for", "while", "loop", "forall"};
    const char *colon = skip_blanks(skip_word(text + (*text == '\'')));
    if (colon[0] == ':' && colon[1] != ':')
        text = skip_blanks(colon + 1); // The loop has a name.
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        const char *rest = after_word(scanner, text, keywords[i]);
        if (!rest || *rest == '=' || *rest == '.' || *rest == '[')
            continue;
        bool is_block =
            strcmp(keywords[i], "do") == 0 && !g_ascii_isdigit(*rest) && !strchr(rest, ';');
        return scanner->is_fortran && is_block ? BY_END_DO : BY_INDENT;
    }
    return indent && !scanner->is_fortran && is_loop_macro(text) ? BY_INDENT : NOT_A_LOOP;
}

static bool is_end_do(const struct scanner *scanner, const char *text)
{
    const char *rest = after_word(scanner, text, "end");
    return rest ? after_word(scanner, rest, "do") : after_word(scanner, text, "enddo");
}

static bool is_directive(const char *text)
{
    return *text == '#' ? g_str_has_prefix(skip_blanks(text + 1), "pragma")
                        : *text && g_ascii_strncasecmp(text + 1, "$omp", strlen("$omp")) == 0;
}

// A Fortran label counts as indentation.
static const char *skip_indent(const char *text, guint *indent)
{
    for (*indent = 0; *text == ' ' || *text == '\t' || g_ascii_isdigit(*text); text++)
        *indent = *text == '\t' ? (*indent / TAB_WIDTH + 1) * TAB_WIDTH : *indent + 1;
    return text;
}

// Ends the statements that `text` lies outside of or closes, and extends the innermost other.
static void close_statements(struct scanner *scanner, const char *text, guint indent, uint32_t line)
{
    bool ends_do = is_end_do(scanner, text);
    bool is_closer = *text == '}' || ends_do || after_word(scanner, text, "continue");
    for (GArray *open = scanner->open; open->len; g_array_set_size(open, open->len - 1)) {
        struct open_statement top = g_array_index(open, struct open_statement, open->len - 1);
        struct statement *statement =
            &g_array_index(scanner->statements, struct statement, top.index);
        bool goes_on = top.ending == BY_END_DO ? !ends_do : indent > top.indent;
        if (goes_on || top.ending == BY_END_DO || (indent == top.indent && is_closer)) {
            statement->last = line;
            ends_do = false;
        }
        if (goes_on)
            return;
        if (statement->to_outer)
            (statement - statement->to_outer)->last = statement->last;
        if (g_str_has_prefix(text, "} while (0)") || g_str_has_prefix(text, "} while (false)"))
            statement->last = statement->head;
    }
}

static void open_statement(struct scanner *scanner, enum ending ending, guint indent, uint32_t line)
{
    GArray *open = scanner->open;
    struct open_statement entry = {scanner->statements->len, indent, ending};
    struct statement statement = {scanner->next.first ?: line, line, line, 0,
                                  scanner->next.has_schedule};
    if (open->len)
        statement.to_outer =
            entry.index - g_array_index(open, struct open_statement, open->len - 1).index;
    g_array_append_val(scanner->statements, statement);
    g_array_append_val(open, entry);
}

static void scan_line(struct scanner *scanner, const char *whole, uint32_t line)
{
    guint indent;
    const char *text = skip_indent(whole, &indent);
    if (scanner->in_directive || is_directive(text)) {
        scanner->next.first = scanner->next.first ?: line;
        scanner->next.has_schedule |= strcasestr(text, "schedule") != NULL;
        scanner->in_directive = g_str_has_suffix(text, "\\");
        return;
    }
    // Comments, continuation marks and opening braces are indented in too many ways to go by.
    bool is_fixed_comment = scanner->is_fortran && g_ascii_tolower(*whole) == 'c';
    if (is_fixed_comment || !*text || strchr("#/!&$+{>", *text) ||
        (*text == '*' && (scanner->is_fortran || !g_ascii_isalpha(text[1]))))
        return;
    close_statements(scanner, text, indent, line);
    enum ending ending = classify_head(scanner, text, indent);
    if (ending != NOT_A_LOOP)
        open_statement(scanner, ending, indent, line);
    scanner->next = (struct statement){0};
}

static GArray *outline_file(const char *path, const struct source_identity *identity)
{
    GArray *statements = g_array_new(FALSE, FALSE, sizeof(struct statement));
    struct stat status;
    g_autofree char *text = NULL;
    if (!g_path_is_absolute(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size == 0 || status.st_size > MAX_SOURCE_BYTES ||
        !source_identity_fits(identity, path) || !g_file_get_contents(path, &text, NULL, NULL))
        return statements;
    const char *suffix = strrchr(basename(path), '.');
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct open_statement));
    struct scanner scanner = {.statements = statements,
                              .open = open,
                              .is_fortran = suffix && g_ascii_tolower(suffix[1]) == 'f'};
    uint32_t line = 0;
    for (char *rest = text; rest;)
        scan_line(&scanner, g_strchomp(strsep(&rest, "\n")), ++line);
    close_statements(&scanner, "", 0, line);
    return statements;
}

struct outlines *outlines_new(void)
{
    struct outlines *outlines = g_new(struct outlines, 1);
    outlines->by_path = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_mutex_init(&outlines->lock);
    return outlines;
}

void outlines_free(struct outlines *outlines)
{
    g_hash_table_unref(outlines->by_path);
    g_mutex_clear(&outlines->lock);
    g_free(outlines);
}

static const GArray *outline_of(struct outlines *outlines, const char *path,
                                const struct source_identity *identity)
{
    HOLD(&outlines->lock);
    GArray *statements = g_hash_table_lookup(outlines->by_path, path);
    if (!statements) {
        statements = outline_file(path, identity);
        g_hash_table_insert(outlines->by_path, (char *)path, statements);
    }
    return statements;
}

const struct statement *outlines_find(struct outlines *outlines, const char *path,
                                      struct source_identity identity, uint32_t line)
{
    const GArray *statements = outline_of(outlines, path, &identity);
    const struct statement *found =
        ADDRESS_FLOOR((const struct statement *)statements->data, statements->len, line);
    while (found && found->last < line)
        found = statement_outer(found);
    return found;
}
