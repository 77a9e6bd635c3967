// Thread creation: notes where it happened, and has the new thread measured from its first call.
#include "hpcrun/runtime/threads.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

static size_t stack_size_of(const pthread_attr_t *attributes)
{
    pthread_attr_t defaults;
    size_t size = 0;
    if (!attributes)
        pthread_attr_init(&defaults);
    pthread_attr_getstacksize(attributes ? attributes : &defaults, &size);
    return size;
}

// NULL if the new thread is not to be measured.
static struct thread *prepare(void *routine, void *argument, const pthread_attr_t *attributes)
{
    process_start();
    if (process_holds & ~HOLD_PAUSED || thread_is_inside())
        return NULL;
    int saved_errno = errno;
    struct thread *creator = thread_enter(), *thread = thread_acquire();
    if (thread) {
        thread->launch = (struct thread_launch){
            .routine = routine,
            .argument = argument,
            .creation = {.profile = creator ? creator->profile.number : 0,
                         .node = creator ? call_path_of_caller(creator).node : CCT_NONE},
            .hidden_signals = thread_signals.hidden,
            .stack_size = stack_size_of(attributes),
        };
    }
    sample_leave(creator);
    errno = saved_errno;
    return thread;
}

// These two end in a jump, which leaves no frame of ours in the program's backtraces.
static void *run_pthread(void *state)
{
    struct thread *thread = state;
    thread_start(thread);
    return ((void *(*)(void *))thread->launch.routine)(thread->launch.argument);
}

static int run_c11_thread(void *state)
{
    struct thread *thread = state;
    thread_start(thread);
    return ((thrd_start_t)thread->launch.routine)(thread->launch.argument);
}

EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                          void *argument)
{
    struct thread *thread = prepare(routine, argument, attributes);
    int error = NEXT(pthread_create)(id, attributes, thread ? run_pthread : routine,
                                     thread ? thread : argument);
    if (error && thread)
        thread_release(thread);
    return error;
}

EXPORT int thrd_create(thrd_t *id, thrd_start_t routine, void *argument)
{
    struct thread *thread = prepare(routine, argument, NULL);
    int result =
        NEXT(thrd_create)(id, thread ? run_c11_thread : routine, thread ? thread : argument);
    if (result != thrd_success && thread)
        thread_release(thread);
    return result;
}
