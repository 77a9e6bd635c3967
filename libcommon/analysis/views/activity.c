#include "libcommon/analysis/views/activity.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/formats/database/labels.h"

#include <glib.h>
#include <string.h>

static bool takes_lock(const char *name)
{
    static const char *const calls[] = {
        "pthread_mutex_lock",    "pthread_mutex_timedlock", "pthread_mutex_clocklock",
        "pthread_rwlock_rdlock", "pthread_rwlock_wrlock",   "pthread_rwlock_timed",
        "pthread_rwlock_clock",  "pthread_spin_lock",       NULL};
    return name_has_any_prefix(name + strspn(name, "_"), calls);
}

static bool awaits_thread(const char *name)
{
    static const char *const calls[] = {
        "pthread_cond_wait",    "pthread_cond_timedwait", "pthread_cond_clockwait",
        "pthread_barrier_wait", "pthread_join",           "sem_wait",
        "sem_timedwait",        "sem_clockwait",          NULL};
    return name_has_any_prefix(name + strspn(name, "_"), calls);
}

static enum activity function_activity(const struct db_function *function, enum origin origin)
{
    if (origin == ORIGIN_MPI)
        return ACTIVITY_MPI;
    if (g_str_equal(function->name, LABEL_NO_THREAD))
        return ACTIVITY_NONE;
    if (g_str_equal(function->name, LABEL_GIL_WAIT))
        return ACTIVITY_GIL;
    if (g_str_equal(function->name, LABEL_GPU_SYNC))
        return ACTIVITY_GPU;
    if (origin == ORIGIN_SYSTEM && takes_lock(function->name))
        return ACTIVITY_LOCK;
    if (origin == ORIGIN_SYSTEM && awaits_thread(function->name))
        return ACTIVITY_THREAD_WAIT;
    if (origin != ORIGIN_OPENMP)
        return ACTIVITY_WORK;
    if (g_str_equal(function->name, LABEL_OMP_IDLE))
        return ACTIVITY_OMP_IDLE;
    if (g_str_equal(function->name, LABEL_OMP_MUTEX) ||
        g_str_equal(function->name, LABEL_OMP_TASK_WAIT))
        return ACTIVITY_OMP_LOCK;
    // By name as well as by label, for the measurements of others.
    return strstr(function->name, "barrier") ? ACTIVITY_OMP_BARRIER : ACTIVITY_WORK;
}

static enum activity frame_activity(const struct db_context *parent, enum activity above,
                                    enum activity own, enum origin origin, bool has_streams)
{
    // Where a CPU is the device, its runtime's threads are the program unless streams show that
    // work.
    bool is_helper = own == ACTIVITY_MPI || (origin == ORIGIN_GPU && has_streams);
    if (is_helper && parent->kind == CONTEXT_ENTRY &&
        g_str_equal(parent->function->name, ENTRY_NAME_THREAD))
        return ACTIVITY_NONE;
    // A thread runs tasks while it waits at a barrier or for other tasks, and signal handlers.
    bool can_work = above == ACTIVITY_OMP_BARRIER || above == ACTIVITY_OMP_LOCK ||
                    above == ACTIVITY_LOCK || above == ACTIVITY_THREAD_WAIT;
    return above == ACTIVITY_WORK || (can_work && origin == ORIGIN_USER) ? own : above;
}

uint8_t *activity_classify(const struct database *db)
{
    const uint8_t *origins = origin_classify(db);
    g_autofree uint8_t *by_function = g_new(uint8_t, db->function_count);
    for (uint32_t i = 0; i < db->function_count; i++)
        by_function[i] = function_activity(db->functions[i], origins[i]);

    bool has_streams = false;
    for (uint32_t p = 0; p < db->profile_count; p++)
        has_streams |= db->profiles[p].kind == PROFILE_STREAM;

    uint8_t *activities = g_new(uint8_t, db->context_count);
    activities[ROOT_CONTEXT] = ACTIVITY_NONE;
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        uint32_t function = context->function->index;
        if (context->kind == CONTEXT_ENTRY)
            activities[c] = ACTIVITY_WORK;
        else if (context_is_frame(context))
            activities[c] =
                frame_activity(&db->contexts[context->parent], activities[context->parent],
                               by_function[function], origins[function], has_streams);
        else
            activities[c] = activities[context->parent];
    }
    return activities;
}

const char *activity_name(enum activity activity)
{
    static const char *const names[ACTIVITY_COUNT] = {
        "work",    "MPI",       "OpenMP barriers", "OpenMP locks or tasks", "serial idling",
        "the GIL", "GPU waits", "locks",           "thread waits",          "idle"};
    return names[activity];
}
