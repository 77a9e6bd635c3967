// Two threads run one routine, and the second has far more of its work. An argument scales it.
#include "tests/programs/life/scenario.h"

WORKER(compute)

static void *work(void *budget)
{
    compute(*(double *)budget);
    return NULL;
}

int main(int argc, char **argv)
{
    double scale = argc > 1 ? strtod(argv[1], NULL) : 1, budgets[] = {60 * scale, 360 * scale};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, &budgets[i]) == 0);
    return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
