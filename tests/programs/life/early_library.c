// A library that works, and starts a thread, before its program's main.
#include "scenario.h"

WORKER(in_constructor)
WORKER(in_early_thread)

static void *work(void *unused)
{
    in_early_thread(40);
    return unused;
}

__attribute__((constructor)) static void construct(void)
{
    in_constructor(40);
    pthread_join(start_thread(work), NULL);
}
