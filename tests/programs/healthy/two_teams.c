// Two threads with equal work, each of which opens OpenMP regions of one thread for a part of it.
#include "healthy.h"

static void *work(void *is_second)
{
    take_cpu(is_second != NULL);
#pragma omp parallel num_threads(1)
    relax_for(100);
    relax_for(300);
    return NULL;
}

int main(void)
{
    pthread_t second;
    REQUIRE(pthread_create(&second, NULL, work, &second) == 0);
    work(NULL);
    return pthread_join(second, NULL);
}
