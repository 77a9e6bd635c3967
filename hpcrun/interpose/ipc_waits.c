// The waits for semaphores, messages and asynchronous I/O that no signal restarts.
// Signal-safe.
#include "hpcrun/interpose/wait.h"

#include <aio.h>
#include <semaphore.h>
#include <sys/msg.h>
#include <sys/sem.h>

#include "libcommon/primitives/signal_safe.h"

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    return WAIT_ON(NEXT(sem_timedwait)(semaphore, deadline));
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    return WAIT_ON(NEXT_IF_ANY(sem_clockwait, semaphore, clock, deadline));
}

EXPORT int semop(int id, struct sembuf *operations, size_t count)
{
    return WAIT_ON(NEXT(semop)(id, operations, count));
}

EXPORT int semtimedop(int id, struct sembuf *operations, size_t count,
                      const struct timespec *timeout)
{
    return WAIT_FOR(timeout, NEXT(semtimedop)(id, operations, count, left));
}

EXPORT ssize_t msgrcv(int id, void *message, size_t size, long type, int flags)
{
    return WAIT_ON(NEXT(msgrcv)(id, message, size, type, flags));
}

EXPORT int msgsnd(int id, const void *message, size_t size, int flags)
{
    return WAIT_ON(NEXT(msgsnd)(id, message, size, flags));
}

EXPORT int aio_suspend(const struct aiocb *const list[], int count, const struct timespec *timeout)
{
    return WAIT_FOR(timeout, NEXT(aio_suspend)(list, count, left));
}

EXPORT int aio_suspend64(const struct aiocb64 *const list[], int count,
                         const struct timespec *timeout)
{
    return aio_suspend((const struct aiocb *const *)list, count, timeout);
}
