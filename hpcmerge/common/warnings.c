#include "hpcmerge/common/warnings.h"

#include "libcommon/base/containers/string_order.h"
#include "libcommon/messages/message.h"

enum { MAX_OF_A_KIND = 20 };

struct warnings warnings_new(const struct settings *settings)
{
    return (struct warnings){g_ptr_array_new_with_free_func(g_free), settings->quiet};
}

void warnings_clear(struct warnings *warnings)
{
    g_clear_pointer(&warnings->texts, g_ptr_array_unref);
}

void warnings_add(struct warnings *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(warnings->texts, text);
    if (!warnings->quiet)
        message_warn("%s", text);
}

void warnings_add_some(struct warnings *warnings, GPtrArray *texts, const char *what)
{
    g_ptr_array_sort(texts, string_order);
    guint shown = texts->len > MAX_OF_A_KIND + 1 ? MAX_OF_A_KIND : texts->len;
    for (guint i = 0; i < shown; i++)
        if (i == 0 || strcmp(texts->pdata[i], texts->pdata[i - 1]) != 0)
            warnings_add(warnings, "%s", (const char *)texts->pdata[i]);
    if (shown < texts->len)
        warnings_add(warnings, "%u more %s", texts->len - shown, what);
}
