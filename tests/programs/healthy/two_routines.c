// The main thread does as much as its one worker, but little of that in the worker's routine.
#include "healthy.h"

static double budgets[] = {30, 400};

NAMED static void *work(void *budget)
{
    take_cpu(budget != budgets);
    return relax_for(*(double *)budget) > 0 ? NULL : budget;
}

int main(void)
{
    pthread_t worker;
    REQUIRE(pthread_create(&worker, NULL, work, &budgets[1]) == 0);
    REQUIRE(!work(&budgets[0]));
    relax_for(370);
    return pthread_join(worker, NULL);
}
