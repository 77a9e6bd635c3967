#include "libcommon/formats/measurement/common/metric_guess.h"

#include <glib.h>
#include <string.h>

static enum metric_unit guess_unit(const char *name)
{
    if (strstr(name, "(sec)") || strstr(name, "(s)"))
        return UNIT_SECONDS;
    return strstr(name, "Bytes") || strstr(name, "(B)") || strstr(name, "(byte)") ? UNIT_BYTES
                                                                                  : UNIT_COUNT;
}

static enum metric_role guess_role(const char *name, enum metric_unit unit)
{
    if (unit == UNIT_SECONDS)
        return strcasestr(name, "CPUTIME")    ? METRIC_CPU_TIME
               : strcasestr(name, "REALTIME") ? METRIC_REAL_TIME
                                              : METRIC_OTHER;
    if (unit == UNIT_BYTES)
        return g_str_equal(name, "Bytes Allocated") ? METRIC_ALLOCATED
               : g_str_equal(name, "Bytes Leaked")  ? METRIC_LEAKED
               : g_str_equal(name, "Size (byte)")   ? METRIC_VARIABLE_SIZE
                                                    : METRIC_OTHER;
    if (strcasestr(name, "-clock") || strcasestr(name, "TOT_CYC") ||
        (strcasestr(name, "cycles") && !strcasestr(name, "stall")))
        return METRIC_TICKS;
    return g_str_has_prefix(name, "FAULTS") ? METRIC_PAGE_FAULTS : METRIC_OTHER;
}

void metric_guess(const char *name, struct metric_facts *facts)
{
    if (facts->role != METRIC_UNSTATED)
        return;
    facts->unit = guess_unit(name);
    facts->role = guess_role(name, facts->unit);
    facts->by_variable = g_str_has_suffix(name, " (by variable)");
}
