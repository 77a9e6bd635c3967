// Usage: halo STEPS. Ranks in a ring work, exchange their edges and reduce, in each step.
#include "healthy.h"

#include <mpi.h>

int main(int argc, char **argv)
{
    static double sent[CELLS], received[CELLS];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (long step = strtol(argv[1], NULL, 10); step > 0; step--) {
        sent[0] = relax_for(40);
        MPI_Sendrecv(sent, CELLS, MPI_DOUBLE, (rank + 1) % size, 0, received, CELLS, MPI_DOUBLE,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, received, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
