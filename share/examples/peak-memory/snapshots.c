// A diffusion solver that keeps every snapshot until the end. Its scratch arrays add up to far more
// bytes, but each is freed at once.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 128 * 1024, SNAPSHOTS = 100, STEPS_BETWEEN = 10 };

static double *save_snapshot(const double *field)
{
    double *copy = malloc(CELLS * sizeof *copy);
    return copy ? memcpy(copy, field, CELLS * sizeof *copy) : NULL;
}

static void diffuse(double *field)
{
    double *scratch = malloc(CELLS * sizeof *scratch);
    if (!scratch)
        abort();
    memcpy(scratch, field, CELLS * sizeof *scratch);
    for (int i = 1; i < CELLS - 1; i++)
        field[i] = (scratch[i - 1] + scratch[i] + scratch[i + 1]) / 3;
    free(scratch);
}

int main(void)
{
    static double field[CELLS], *snapshots[SNAPSHOTS];
    for (int i = 0; i < CELLS; i++)
        field[i] = 1 + i % 100;
    for (int i = 0; i < SNAPSHOTS; i++) {
        for (int step = 0; step < STEPS_BETWEEN; step++)
            diffuse(field);
        snapshots[i] = save_snapshot(field);
    }
    double mean = 0;
    for (int i = 0; i < SNAPSHOTS; i++) {
        mean += snapshots[i] ? snapshots[i][CELLS / 2] / SNAPSHOTS : 0;
        free(snapshots[i]);
    }
    printf("mean at the centre %.3f\n", mean);
    return 0;
}
