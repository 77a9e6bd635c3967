// Runs one loop of a function or, given an argument, its other one.
#include "tests/programs/life/scenario.h"

double values[1000];

NAMED static void work(bool divides, int count, double by)
{
    if (divides) {
        for (int i = 0; i < count; i++)
            values[i] /= by;
    } else {
        for (int i = 0; i < count; i++)
            values[i] += by;
    }
}

int main(int argc, char **argv)
{
    FOR_MS(50) work(argv[1], 998 + argc, argc + 0.5);
    return 0;
}
