#include "libcommon/analysis/views/waits.h"

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/origin.h"

#include <glib.h>
#include <string.h>

static enum wait_kind call_kind(const char *name)
{
    static const char *const children[] = {"wait4",      "waitid", "sigtimedwait",
                                           "sigsuspend", "pause",  NULL};
    static const char *const polls[] = {"poll",       "ppoll",       "select", "pselect",
                                        "epoll_wait", "epoll_pwait", NULL};
    static const char *const inputs[] = {"read", "recv", NULL};
    name += strspn(name, "_");
    // Rust and C++20 wait on a futex through syscall.
    return g_str_has_prefix(name, "syscall") ? WAIT_THREADS
           : g_strv_contains(children, name) ? WAIT_CHILD
           : g_strv_contains(polls, name)    ? WAIT_POLL
           : g_strv_contains(inputs, name)   ? WAIT_INPUT
                                             : WAIT_NONE;
}

uint8_t *waits_classify(const struct database *db, const uint8_t *origins)
{
    static const uint8_t of_activity[ACTIVITY_COUNT] = {[ACTIVITY_MPI] = WAIT_MPI,
                                                        [ACTIVITY_OMP_BARRIER] = WAIT_OPENMP,
                                                        [ACTIVITY_OMP_LOCK] = WAIT_LOCK,
                                                        [ACTIVITY_OMP_IDLE] = WAIT_OPENMP,
                                                        [ACTIVITY_GIL] = WAIT_LOCK,
                                                        [ACTIVITY_LOCK] = WAIT_LOCK,
                                                        [ACTIVITY_THREAD_WAIT] = WAIT_THREADS,
                                                        [ACTIVITY_NONE] = WAIT_IDLE};
    g_autofree uint8_t *by_function = g_new0(uint8_t, db->function_count);
    for (uint32_t f = 0; f < db->function_count; f++)
        if (origins[f] == ORIGIN_SYSTEM)
            by_function[f] = call_kind(db->functions[f]->name);
    g_autofree uint8_t *activities = activity_classify(db);
    uint8_t *waits = g_new(uint8_t, db->context_count);
    for (uint32_t c = 0; c < db->context_count; c++) {
        uint32_t parent = db->contexts[c].parent, function = db->contexts[c].function->index;
        if (activities[c] != ACTIVITY_WORK)
            waits[c] = of_activity[activities[c]];
        else if (origins[function] == ORIGIN_USER)
            waits[c] = WAIT_NONE;
        else
            waits[c] = (activities[parent] == ACTIVITY_WORK ? waits[parent] : WAIT_NONE)
                           ?: by_function[function];
    }
    return waits;
}
