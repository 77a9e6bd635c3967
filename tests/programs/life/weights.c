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
    FOR_MS(200)
    REQUIRE(read(fd, buffer, sizeof buffer) > 0);
}

static void system_calls(void)
{
    in_kernel();
    thirty(200);
}

NAMED static double work_and_sleep(void)
{
    double start = ms_on(CLOCK_MONOTONIC);
    seventy(100);
    usleep(200000);
    return ms_on(CLOCK_MONOTONIC) - start;
}

static void prints_wall_time(void)
{
    printf("%.0f\n", 1000 * work_and_sleep());
}

PLAY(SCENARIO(split), SCENARIO(system_calls), SCENARIO(prints_wall_time))
