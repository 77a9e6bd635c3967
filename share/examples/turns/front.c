// A shock front moves through the ranks' domains. All advance their cells in each step, but only
// the rank that holds the front refines it.
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 4096, STEPS = 160, SWEEPS = 150, REFINEMENTS = 90 };

static double cells[CELLS];

__attribute__((noinline)) static void advance(void)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 1; i < CELLS; i++)
            cells[i] = sqrt(cells[i - 1] + 2);
}

__attribute__((noinline)) static void refine(void)
{
    for (int level = 0; level < REFINEMENTS; level++)
        for (int i = 1; i < CELLS; i++)
            cells[i] = sqrt(cells[i - 1] + 1);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    double largest = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int step = 0; step < STEPS; step++) {
        advance();
        if (step % ranks == rank)
            refine();
        MPI_Allreduce(&cells[CELLS - 1], &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("largest %.6f\n", largest);
    return MPI_Finalize();
}
