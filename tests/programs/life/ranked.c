// An MPI program whose ranks work in functions of their own.
#include "scenario.h"

#include <mpi.h>

WORKER(on_first_rank)
WORKER(on_other_rank)

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (rank ? on_other_rank : on_first_rank)(100);
    printf("rank %d\n", rank);
    return MPI_Finalize();
}
