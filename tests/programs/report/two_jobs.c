// Two threads start in one routine and take turns, each at a job of its own. With an argument,
// both have the same job.
#include "tests/programs/life/scenario.h"

WORKER(compute)

NAMED static void serve(double ms)
{
    FOR_MS(ms)
    for (volatile int i = 9000; i > 0; i--)
        ;
}

static pthread_barrier_t turn;
static bool is_one_job;

static void *work(void *is_first)
{
    for (int step = 0; step < 20; step++) {
        if (step % 2 == !is_first)
            (is_first || is_one_job ? compute : serve)(50);
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[2];
    is_one_job = argc > 1;
    pthread_barrier_init(&turn, NULL, 2);
    for (int i = 0; i < 2; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, i ? NULL : argv) == 0);
    return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
