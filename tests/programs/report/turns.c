// Four threads take turns in one critical section.
#include "tests/programs/life/scenario.h"

WORKER(alone)

int main(void)
{
#pragma omp parallel num_threads(4)
#pragma omp critical
    alone(100);
    return 0;
}
