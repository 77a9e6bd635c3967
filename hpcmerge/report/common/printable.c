#include "hpcmerge/report/common/printable.h"

#include <stdbool.h>

// Line and paragraph separators, and the marks that reverse the direction of text.
static bool moves_text(gunichar c)
{
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void printable_append(GString *out, const char *text)
{
    while (*text) {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (!*text)
            return;
        gunichar c = g_utf8_get_char(text);
        if (c == '\n' || c == '\t')
            g_string_append(out, c == '\n' ? "\\n" : "\\t");
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(out, "\\x%02x", c);
        else if (moves_text(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
}
