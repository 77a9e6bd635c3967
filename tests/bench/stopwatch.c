// A library that any program can load, which prints at exit what a sample cost it: see detour.c.
#include "stopwatch.h"

__attribute__((constructor)) static void start(void)
{
    time_all_handlers();
    measuring = 1;
}

__attribute__((destructor)) static void stop(void)
{
    measuring = 0;
    print_times("handler", &handlers);
}
