#include "libcommon/messages/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void compose(struct error *err, const char *cause, const char *format, va_list arguments)
{
    struct error composed; // The cause or an argument may be err's own text.
    vsnprintf(composed.text, sizeof composed.text, format, arguments);
    size_t used = strlen(composed.text), room = sizeof composed.text - used;
    if (*cause && room > 3)
        snprintf(composed.text + used, room, ": %.*s", (int)room - 3, cause);
    *err = composed;
}

bool error_set(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, "", format, arguments);
    va_end(arguments);
    return false;
}

bool error_from_errno(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, strerror(errno), format, arguments);
    va_end(arguments);
    return false;
}

bool error_add_context(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, err->text, format, arguments);
    va_end(arguments);
    return false;
}
