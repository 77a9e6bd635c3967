// The calls of <hpctoolkit.h>. Timers run on while sampling is off and their samples are dropped,
// so that regions shorter than a period still get their right total.
#include "hpcrun/api/fortran_names.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/sources.h"

#include <errno.h>

static void set_paused(bool paused)
{
    process_start();
    int saved_errno = errno;
    struct thread *thread = thread_enter();
    unsigned before = paused ? atomic_fetch_or(&process_holds, HOLD_PAUSED)
                             : atomic_fetch_and(&process_holds, ~HOLD_PAUSED);
    storage_header()->numbers.was_paused |= paused;
    bool changed = thread && paused != !!(before & HOLD_PAUSED);
    if (changed && paused)
        SOURCES_CALL(pause, thread);
    if (changed && !paused)
        SOURCES_CALL(resume, thread);
    sample_leave(thread);
    errno = saved_errno;
}

EXPORT void hpctoolkit_sampling_start(void)
{
    set_paused(false);
}

EXPORT void hpctoolkit_sampling_stop(void)
{
    set_paused(true);
}

EXPORT int hpctoolkit_sampling_is_active(void)
{
    return sampling_is_on();
}
