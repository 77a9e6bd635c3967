#include "libcommon/formats/database/escape.h"

#include <glib.h>
#include <stdbool.h>

static bool starts_escape(const char *text)
{
    return text[0] == '%' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
}

char *name_escape(const char *name)
{
    GString *stored = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (g_ascii_isprint(*at) && !starts_escape(at))
            g_string_append_c(stored, *at);
        else
            g_string_append_printf(stored, "%%%02X", (unsigned char)*at);
    }
    return g_string_free(stored, FALSE);
}

char *name_unescape(const char *stored)
{
    char *name = g_strdup(stored), *out = name;
    for (const char *at = stored; *at; out++) {
        int byte = 0;
        if (starts_escape(at))
            byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
        *out = (char)(byte ? byte : *at);
        at += byte ? 3 : 1;
    }
    *out = '\0';
    return name;
}
