// Two ranks hold the halves of a field. Each needs only the other's first row, but gets them all.
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 1024, COLUMNS = 1024, STEPS = 200 };

static double mine[ROWS][COLUMNS], theirs[ROWS][COLUMNS];

static void swap_rows(int peer, int rows)
{
    MPI_Sendrecv(mine, rows * COLUMNS, MPI_DOUBLE, peer, 0, theirs, rows * COLUMNS, MPI_DOUBLE,
                 peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void mix(void)
{
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            mine[row][column] = (mine[row][column] + theirs[0][column] + 1) / 2;
}

int main(int argc, char **argv)
{
    int rank, rows = argc > 1 ? 1 : ROWS;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < STEPS; step++) {
        swap_rows(rank ^ 1, rows);
        mix();
    }
    if (rank == 0)
        printf("%g\n", mine[ROWS / 2][0]);
    return MPI_Finalize();
}
