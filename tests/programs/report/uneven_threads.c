// Usage: uneven_threads SERIAL FIRST OTHER, in milliseconds of CPU time: before a parallel region,
// in its first thread, and in its second.
#include "tests/programs/life/scenario.h"

#include <omp.h>

WORKER(prepare)
WORKER(compute)

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
#pragma omp parallel num_threads(2)
    compute(1);
    prepare(strtod(argv[1], NULL));
#pragma omp parallel num_threads(2)
    compute(strtod(argv[2 + omp_get_thread_num()], NULL));
    return 0;
}
