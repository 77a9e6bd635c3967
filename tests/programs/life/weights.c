// Spends known amounts of time.
#include "scenario.h"

#include <fcntl.h>

WORKER(seventy)
WORKER(thirty)

static void split(void)
{
    for (int i = 0; i < 2; i++) {
        seventy(350);
        thirty(150);
    }
}

NAMED static void in_kernel(void)
{
    static char buffer[1 << 20];
    int fd = open("/dev/zero", O_RDONLY);
    for (double end = ms_on(CLOCK_THREAD_CPUTIME_ID) + 200; ms_on(CLOCK_THREAD_CPUTIME_ID) < end;)
        REQUIRE(read(fd, buffer, sizeof buffer) > 0);
}

static void system_calls(void)
{
    in_kernel();
    thirty(200);
}

static void prints_wall_time(void)
{
    double start = ms_on(CLOCK_MONOTONIC);
    seventy(100);
    usleep(200000);
    printf("%.0f\n", 1000 * (ms_on(CLOCK_MONOTONIC) - start));
}

PLAY(SCENARIO(split), SCENARIO(system_calls), SCENARIO(prints_wall_time))
