// A page lives on the memory node of the thread that first touches it. The field is filled by one
// thread, so on a machine with several nodes most threads then read it from far away.
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 8 * 1024 * 1024, COARSENING = 8 };

static double *new_field(void)
{
    double *field = malloc(CELLS * sizeof *field);
    for (int i = 0; field && i < CELLS; i++)
        field[i] = i % 5;
    return field;
}

static double *coarsen(const double *field)
{
    double *coarse = malloc(CELLS / COARSENING * sizeof *coarse);
    if (!coarse)
        return NULL;
#pragma omp parallel for
    for (int i = 0; i < CELLS / COARSENING; i++) {
        double sum = 0;
        for (int j = 0; j < COARSENING; j++)
            sum += field[i * COARSENING + j];
        coarse[i] = sum / COARSENING;
    }
    return coarse;
}

int main(void)
{
    double *field = new_field();
    double *coarse = field ? coarsen(field) : NULL;
    if (!coarse)
        abort();
    printf("first coarse cell %.3f\n", coarse[0]);
    free(coarse);
    free(field);
    return 0;
}
