// Each step moves the particles of a gas in parallel, and then heats them on one thread.
#include <math.h>
#include <stdio.h>

enum { PARTICLES = 1000 * 1000, STEPS = 50 };

static double position[PARTICLES], speed[PARTICLES];

static void move(void)
{
#pragma omp parallel for
    for (int i = 0; i < PARTICLES; i++)
        position[i] = remainder(position[i] + speed[i] + i, 100);
}

static void heat(void)
{
    for (int i = 0; i < PARTICLES; i++)
        speed[i] = hypot(speed[i], erf(position[i] / 50));
}

int main(void)
{
    for (int step = 0; step < STEPS; step++) {
        move();
        heat();
    }
    printf("last speed %.3f\n", speed[PARTICLES - 1]);
    return 0;
}
