#include "libcommon/analysis/views/statement.h"

#include "libcommon/analysis/views/names.h"

#include <glib.h>

enum { MAX_STATEMENT_LINES = 40, FIXED_FORM_MARGIN = 6 };

enum syntax { SYNTAX_C, SYNTAX_FREE_FORM, SYNTAX_FIXED_FORM };

static enum syntax syntax_of(const struct db_file *file)
{
    static const char *const fixed_form[] = {".f", ".for", ".f77", ".ftn", ".fpp", NULL};
    static const char *const free_form[] = {".f90", ".f95", ".f03", ".f08", ".f18", NULL};
    g_autofree char *suffix = g_ascii_strdown(strrchr(file->name, '.') ?: "", -1);
    if (g_strv_contains(fixed_form, suffix))
        return SYNTAX_FIXED_FORM;
    return g_strv_contains(free_form, suffix) ? SYNTAX_FREE_FORM : SYNTAX_C;
}

// A mark in the sixth column, or a digit after a tab.
static size_t fixed_form_mark_length(const char *line)
{
    if (line[0] == '\t' && line[1] >= '1' && line[1] <= '9')
        return 2;
    bool is_marked = strspn(line, " ") == FIXED_FORM_MARGIN - 1 &&
                     g_ascii_isgraph(line[FIXED_FORM_MARGIN - 1]) &&
                     line[FIXED_FORM_MARGIN - 1] != '0';
    return is_marked ? FIXED_FORM_MARGIN : 0;
}

// Without its margin, its comment and the space around it. Free with g_free.
static char *code_of(const char *line, enum syntax syntax)
{
    if (syntax == SYNTAX_FIXED_FORM && *line && strchr("cC*", *line))
        return g_strdup("");
    line += syntax == SYNTAX_FIXED_FORM ? fixed_form_mark_length(line) : 0;
    const char *end = line;
    for (char quote = 0; *end; end++) {
        if (!quote &&
            (syntax == SYNTAX_C ? *end == '/' && (end[1] == '/' || end[1] == '*') : *end == '!'))
            break;
        if (*end == quote || (!quote && (*end == '"' || *end == '\'')))
            quote = quote ? '\0' : *end;
    }
    return g_strstrip(g_strndup(line, end - line));
}

// C has no mark, so only a break at an operator, a comma or an opening bracket counts.
static bool continues(const char *code_before, const char *line, enum syntax syntax)
{
    static const char *const operators[] = {"+ ",  "- ", "* ",  "/ ", "&& ",
                                            "|| ", "? ", "<< ", "= ", NULL};
    char last = code_before[strlen(code_before) - 1];
    if (syntax != SYNTAX_C) // A file named as fixed form may be compiled as free form.
        return last == '&' || (syntax == SYNTAX_FIXED_FORM && fixed_form_mark_length(line));
    if (*code_before == '#' || strstr(code_before, "*/") || strchr(";{}", last))
        return false;
    return strchr(",(=+-*/&|?", last) || name_has_any_prefix(line + strspn(line, " \t"), operators);
}

uint32_t statement_first_line(const struct source_text *text, const struct db_file *file,
                              uint32_t line)
{
    enum syntax syntax = syntax_of(file);
    uint32_t first = line;
    for (uint32_t before = line - 1;
         line - before < MAX_STATEMENT_LINES && source_text_line(text, before) &&
         source_text_line(text, first);
         before--) {
        g_autofree char *code = code_of(source_text_line(text, before), syntax);
        if (!*code)
            continue;
        if (!continues(code, source_text_line(text, first), syntax))
            break;
        first = before;
    }
    return first;
}

char *statement_text(const struct database *db, const struct db_file *file, uint32_t line)
{
    OWNED(source_text) text = source_text_load_part(db, file, line, MAX_STATEMENT_LINES);
    uint32_t first = statement_first_line(text, file, line);
    if (first == line)
        return g_strdup(source_text_line(text, line));
    enum syntax syntax = syntax_of(file);
    GString *joined = g_string_new(NULL);
    for (; first <= line; first++) {
        g_autofree char *code = code_of(source_text_line(text, first), syntax);
        if (syntax != SYNTAX_C && g_str_has_suffix(code, "&"))
            code[strlen(code) - 1] = '\0';
        const char *part = g_strstrip(code + (syntax != SYNTAX_C && *code == '&'));
        g_string_append_printf(joined, "%s%s", joined->len && *part ? " " : "", part);
    }
    return g_string_free(joined, false);
}
