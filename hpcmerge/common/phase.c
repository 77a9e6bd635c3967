#include "hpcmerge/common/phase.h"

#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

#include <sys/resource.h>

static const char *current;
static int64_t start_us;

void phase_begin(const struct settings *settings, const char *label, uint64_t steps)
{
    phase_end(settings);
    if (settings->quiet || ranks_self() != 0)
        progress_mute();
    if (ranks_self() != 0)
        return;
    current = label;
    start_us = g_get_monotonic_time();
    progress_begin(label, steps);
}

void phase_end(const struct settings *settings)
{
    progress_end();
    struct rusage usage;
    if (current && settings->verbose && getrusage(RUSAGE_SELF, &usage) == 0)
        message_note("%8.3f s, peak %5ld MB: %s", (double)(g_get_monotonic_time() - start_us) / 1e6,
                     usage.ru_maxrss / 1024, current);
    current = NULL;
}
