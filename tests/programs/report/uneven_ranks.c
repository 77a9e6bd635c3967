// Rank 0 computes for as many milliseconds as the first argument says, the others as the second.
#include "tests/programs/life/scenario.h"

#include <mpi.h>

WORKER(set_up)
WORKER(compute)

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    set_up(100);
    compute(strtod(argv[rank ? 2 : 1], NULL));
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
