#include "hpcrun/interpose/threads.h"

#include "hpcrun/interpose/relays.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/runtime/threads.h"

#include <errno.h>
#include <mqueue.h>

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
static struct thread *prepare(void *routine, void *argument, size_t stack_size)
{
    process_start();
    if (process_holds & ~HOLD_PAUSED || thread_is_inside() ||
        (current_thread && !thread_can_enter(current_thread)))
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
            .stack_size = stack_size,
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

int create_pthread_by(__typeof__(pthread_create) *create, pthread_t *id,
                      const pthread_attr_t *attributes, void *(*routine)(void *), void *argument)
{
    struct thread *thread = prepare(routine, argument, stack_size_of(attributes));
    int error = create(id, attributes, thread ? run_pthread : routine, thread ? thread : argument);
    if (error && thread)
        thread_release(thread);
    return error;
}

int create_c11_thread_by(__typeof__(thrd_create) *create, thrd_t *id, thrd_start_t routine,
                         void *argument)
{
    struct thread *thread = prepare(routine, argument, stack_size_of(NULL));
    int result = create(id, thread ? run_c11_thread : routine, thread ? thread : argument);
    if (result != thrd_success && thread)
        thread_release(thread);
    return result;
}

EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                          void *argument)
{
    return create_pthread_by(NEXT(pthread_create), id, attributes, routine, argument);
}

EXPORT int thrd_create(thrd_t *id, thrd_start_t routine, void *argument)
{
    return create_c11_thread_by(NEXT(thrd_create), id, routine, argument);
}

// libc starts a thread of its own for each notification by SIGEV_THREAD.
static long run_notification(const struct relay *relay, const long *arguments)
{
    struct thread *thread = current_thread ? NULL : prepare(NULL, NULL, relay->detail);
    if (thread)
        thread_start(thread);
    return relay_call(relay, arguments);
}

static struct sigevent *measured_notice(const struct sigevent *notice, struct sigevent *copy)
{
    if (!notice || notice->sigev_notify != SIGEV_THREAD)
        return (struct sigevent *)notice;
    *copy = *notice;
    void *function = notice->sigev_notify_function;
    void *relay = relay_make((struct relay){run_notification, function,
                                            (long)stack_size_of(notice->sigev_notify_attributes)});
    copy->sigev_notify_function = relay ? relay : function;
    return copy;
}

EXPORT int timer_create(clockid_t clock, struct sigevent *notice, timer_t *id)
{
    return NEXT_OF_VERSION(timer_create, "GLIBC_2.2.5", "GLIBC_2.3.3")(
        clock, measured_notice(notice, &(struct sigevent){0}), id);
}

EXPORT int mq_notify(mqd_t queue, const struct sigevent *notice)
{
    return NEXT(mq_notify)(queue, measured_notice(notice, &(struct sigevent){0}));
}
