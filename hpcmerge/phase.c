#include "hpcmerge/phase.h"

#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

static const char *current;
static int64_t start_us;

void phase_begin(const struct settings *settings, const char *label, uint64_t steps)
{
    phase_end(settings);
    if (ranks_self() != 0)
        return;
    current = label;
    start_us = g_get_monotonic_time();
    if (!settings->quiet)
        progress_begin(label, steps);
}

void phase_end(const struct settings *settings)
{
    progress_end();
    if (current && settings->verbose)
        message_note("%8.3f s  %s", (double)(g_get_monotonic_time() - start_us) / 1e6, current);
    current = NULL;
}
