// Spends its time in `first`, or given an argument in `second`. VARIANT changes the build.
#include <time.h>

#ifndef VARIANT
#define VARIANT 1
#endif

volatile long sink;

#define SPINNER(name)                                                                              \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        while (clock() < CLOCKS_PER_SEC / 10)                                                      \
            for (long i = 0; i < 1000000; i++)                                                     \
                sink += VARIANT + sizeof #name;                                                    \
    }
SPINNER(first)
SPINNER(second)

int main(int argc, __attribute__((unused)) char **argv)
{
    if (argc > 1)
        second();
    else
        first();
    return 0;
}
