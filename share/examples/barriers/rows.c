// Damps a grid for one second. It opens a parallel region for each row, which is far too little
// work to share.
#include <omp.h>
#include <stdio.h>

enum { ROWS = 200, COLUMNS = 64 };

static double grid[ROWS][COLUMNS];

static void damp(void)
{
    for (int row = 0; row < ROWS; row++)
#pragma omp parallel for
        for (int column = 0; column < COLUMNS; column++)
            grid[row][column] = (grid[row][column] + row) / 2;
}

int main(void)
{
    int sweeps = 0;
    for (double end = omp_get_wtime() + 1; omp_get_wtime() < end; sweeps++)
        damp();
    printf("%d sweeps, last value %.0f\n", sweeps, grid[ROWS - 1][0]);
    return 0;
}
