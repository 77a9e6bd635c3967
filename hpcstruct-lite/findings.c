#include "hpcstruct-lite/findings.h"

const char *findings_intern(struct findings *findings, const char *text)
{
    HOLD(&findings->lock);
    return text ? g_string_chunk_insert_const(findings->strings, text) : NULL;
}

const char *findings_adopt(struct findings *findings, char *text)
{
    const char *interned = findings_intern(findings, text);
    g_free(text);
    return interned;
}

void findings_note_trouble(struct findings *findings, const char *format, ...)
{
    HOLD(&findings->lock);
    if (findings->trouble)
        return;
    va_list arguments;
    va_start(arguments, format);
    findings->trouble = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}
