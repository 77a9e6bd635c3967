#include "libcommon/base/io/markup.h"

#include <glib.h>

char *markup_escape(const char *text)
{
    g_autoptr(GString) legal = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(legal, g_unichar_iscntrl(c) || (c | 1) == 0xffff ? 0xfffd : c);
    }
    return g_markup_escape_text(legal->str, legal->len);
}
