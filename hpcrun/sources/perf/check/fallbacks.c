#include "hpcrun/sources/perf/check/fallbacks.h"

#include "hpcrun/settings/ranks.h"
#include "hpcrun/sources/perf/check/probe.h"
#include "libcommon/messages/message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static bool is_telling;

void fallbacks_start_telling(void)
{
    is_telling = ranks_find("hpcrun").rank <= 0;
}

void fallback_tell(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (is_telling)
        message_note("%s", text);
}

void fallback_tell_changes(const struct event *asked, const struct event *got)
{
    if (got->code.exclude_kernel && !asked->code.exclude_kernel)
        fallback_tell("%s counts in user mode only; the kernel's share needs CAP_PERFMON or "
                      "perf_event_paranoid at 1 or less",
                      got->name);
    if (asked->code.precision == PRECISION_HIGHEST && got->code.precision == 0)
        fallback_tell("%s cannot be sampled precisely here, so its samples may skid", got->name);
    if (got->rate.value != asked->rate.value)
        fallback_tell("%s is sampled at @%s%" PRIu64 ", the highest rate that is allowed",
                      got->name, got->rate.per_second ? "f" : "", got->rate.value);
}
