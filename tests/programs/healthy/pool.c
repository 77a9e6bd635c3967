// Two workers add to a sum under a mutex now and then. A third thread starts in the same routine,
// as all of a thread library's do, but has a small job of another kind.
#include "healthy.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double sum;

WORKER(keep_log)

static void *run(void *number)
{
    int job = *(int *)number;
    take_cpu(job % 2);
    if (job == 2)
        keep_log(20);
    for (int task = 0; job < 2 && task < 20; task++) {
        double value = relax_for(20);
        pthread_mutex_lock(&lock);
        sum += value;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

int main(void)
{
    int jobs[] = {0, 1, 2};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        REQUIRE(pthread_create(&threads[i], NULL, run, &jobs[i]) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return !(sum > 0);
}
