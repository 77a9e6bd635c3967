// Two threads share the work evenly, and a third exists only for a short region at the end.
#include "tests/programs/life/scenario.h"

WORKER(compute)

int main(void)
{
#pragma omp parallel num_threads(2)
    compute(600);
#pragma omp parallel num_threads(3)
    compute(30);
    return 0;
}
