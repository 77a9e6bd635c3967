// Usage: phases FIRST SECOND SLEEP, each in milliseconds of CPU time or of sleep.
#include "tests/programs/life/scenario.h"

WORKER(first)
WORKER(second)

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
    first(strtod(argv[1], NULL));
    second(strtod(argv[2], NULL));
    usleep(1000 * strtol(argv[3], NULL, 10));
    return 0;
}
