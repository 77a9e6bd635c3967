// One thread waits in vain for three seconds, and the main thread waits for it.
#include "tests/programs/life/scenario.h"

#include <semaphore.h>

static void *wait_in_vain(void *unused)
{
    sem_t never;
    struct timespec end;
    sem_init(&never, 0, 0);
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += 3;
    sem_timedwait(&never, &end);
    return unused;
}

int main(void)
{
    return pthread_join(start_thread(wait_in_vain), NULL);
}
