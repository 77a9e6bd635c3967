// Sums the fluxes through the faces of many cells, and gets new memory for each cell's few faces.
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 100 * 1000 * 1000, FACES = 4 };

__attribute__((noinline)) static void find_fluxes(int cell, long *fluxes)
{
    for (int face = 0; face < FACES; face++)
        fluxes[face] = cell ^ face;
}

int main(void)
{
    long total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        long *fluxes = malloc(FACES * sizeof *fluxes);
        if (!fluxes)
            abort();
        find_fluxes(cell, fluxes);
        total += fluxes[0] + fluxes[1] - fluxes[2] + fluxes[3];
        free(fluxes);
    }
    printf("total flux %ld\n", total);
    return 0;
}
