// Two ranks smooth the halves of a grid, and swap the column at their border in every step.
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 2000, COLUMNS = 18, STEPS = 500 };

static double grid[ROWS][COLUMNS];
static MPI_Request requests[2 * ROWS];

// One message for each `rows` values of the column.
static void swap_border(int peer, int rows, MPI_Datatype piece)
{
    int count = 0;
    for (int row = 0; row < ROWS; row += rows) {
        MPI_Irecv(&grid[row][0], 1, piece, peer, 0, MPI_COMM_WORLD, &requests[count++]);
        MPI_Isend(&grid[row][1], 1, piece, peer, 0, MPI_COMM_WORLD, &requests[count++]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void smooth(void)
{
    for (int row = 0; row < ROWS; row++)
        for (int column = 1; column < COLUMNS - 1; column++)
            grid[row][column] = (grid[row][column - 1] + grid[row][column + 1] + row) / 2;
}

int main(int argc, char **argv)
{
    int rank, rows = argc > 1 ? ROWS : 1;
    MPI_Datatype piece;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(rows, 1, COLUMNS, MPI_DOUBLE, &piece);
    MPI_Type_commit(&piece);
    for (int step = 0; step < STEPS; step++) {
        swap_border(rank ^ 1, rows, piece);
        smooth();
    }
    if (rank == 0)
        printf("%g\n", grid[ROWS / 2][1]);
    MPI_Finalize();
}
