// Turns sampling on and off.
#include "scenario.h"

WORKER(at_start)
WORKER(while_on)
WORKER(while_off)

static void *work_while_off(void *unused)
{
    while_off(30);
    return unused;
}

int main(void)
{
    printf("%d", hpctoolkit_sampling_is_active());
    at_start(100);
    hpctoolkit_sampling_start();
    printf("%d", hpctoolkit_sampling_is_active());
    while_on(100);
    hpctoolkit_sampling_stop();
    pthread_join(start_thread(work_while_off), NULL);
    pid_t child = fork();
    work_while_off(NULL);
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
    printf("%d\n", hpctoolkit_sampling_is_active());
}
