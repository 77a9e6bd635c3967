// Another tool on MPI's profiling interface, in C and Fortran, which sends a message of its own.
#include <mpi.h>
#include <stdio.h>

static int barriers;

int MPI_Barrier(MPI_Comm communicator)
{
    barriers++;
    return PMPI_Barrier(communicator);
}

void mpi_barrier_(const MPI_Fint *communicator, MPI_Fint *error)
{
    barriers++;
    *error = PMPI_Barrier(PMPI_Comm_f2c(*communicator));
}

void mpi_send_(void *data, const MPI_Fint *count, const MPI_Fint *type, const MPI_Fint *to,
               const MPI_Fint *tag, const MPI_Fint *communicator, MPI_Fint *error)
{
    *error = PMPI_Send(data, *count, PMPI_Type_f2c(*type), *to, *tag, PMPI_Comm_f2c(*communicator));
}

int MPI_Finalize(void)
{
    PMPI_Barrier(MPI_COMM_WORLD);
    return PMPI_Finalize();
}

__attribute__((destructor)) static void report(void)
{
    if (barriers)
        printf("the tool saw %d barriers\n", barriers);
}
