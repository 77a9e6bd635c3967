#include "hpcmerge/report/text/screen.h"

#include "hpcmerge/report/common/printable.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MIN_WIDTH = 60, PIPE_WIDTH = 120, PARAGRAPH_WIDTH = 120, PIPE_HEIGHT = 40, MAX_SIZE = 1000 };

// The terminal's, else the variable's, else the usual.
static size_t find_size(unsigned of_terminal, const char *variable, guint64 usual)
{
    if (g_getenv(variable))
        g_ascii_string_to_unsigned(g_getenv(variable), 10, 1, MAX_SIZE, &usual, NULL);
    return of_terminal ? MIN(of_terminal, MAX_SIZE) : usual;
}

struct screen screen_for(FILE *out)
{
    struct winsize size = {0};
    // The stream that ends the progress stands before stdout, and has no descriptor.
    bool is_terminal = ioctl(fileno(out) < 0 ? STDOUT_FILENO : fileno(out), TIOCGWINSZ, &size) == 0;
    const char *no_colour = g_getenv("NO_COLOR");
    return (struct screen){
        .out = out,
        .width = MAX(find_size(size.ws_col, "COLUMNS", PIPE_WIDTH), MIN_WIDTH),
        .height = find_size(size.ws_row, "LINES", PIPE_HEIGHT),
        .has_edge = size.ws_col || g_getenv("COLUMNS"),
        .has_colour =
            is_terminal && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .has_blocks = is_terminal && g_get_charset(NULL),
    };
}

size_t screen_width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = *text & 0x80 ? g_utf8_get_char(text) : 0;
        width += !c ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

void screen_append(const struct screen *screen, GString *line, enum style style, const char *text)
{
    static const char *const codes[] = {"0", "1", "2", "31", "32", "33", "34", "35", "36"};
    if (screen->has_colour && style != PLAIN && *text)
        g_string_append_printf(line, "\033[%sm%s\033[0m", codes[style], text);
    else
        g_string_append(line, text);
}

static GString *make_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    printable_append(printable, valid);
    return printable;
}

// Where the line ends that starts at `text`: after as many words as fit, and at least one.
static char *find_break(char *text, size_t room)
{
    char *last_space = NULL;
    for (size_t used = 0; *text; text = g_utf8_next_char(text), used++) {
        bool starts_unit = *text == ' ' && used && g_ascii_isdigit(text[-1]) &&
                           strcspn(text + 1, " ,.;)") <= strlen("MiB");
        if (*text == ' ' && !starts_unit)
            last_space = text;
        if (used >= room && last_space)
            return last_space;
    }
    return text;
}

void screen_paragraph(const struct screen *screen, enum style lead_style, const char *lead,
                      enum style style, const char *text)
{
    g_autoptr(GString) words = make_printable(text);
    g_autoptr(GString) line = g_string_new(NULL);
    int indent = (int)strlen(lead);
    screen_append(screen, line, lead_style, lead);
    for (char *rest = words->str; rest;) {
        char *end = find_break(rest, MIN(screen->width, PARAGRAPH_WIDTH) - indent);
        bool is_last = !*end;
        *end = '\0';
        screen_append(screen, line, style, rest);
        fprintf(screen->out, "%s\n", line->str);
        g_string_printf(line, "%*s", indent, "");
        rest = is_last ? NULL : end + 1;
    }
}

void screen_line(const struct screen *screen, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    screen_paragraph(screen, PLAIN, "", style, text);
}
