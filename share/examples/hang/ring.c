// The ranks pass a token along. In the third round the last one expects a tag that nobody sends.
#include <mpi.h>

enum { ROUNDS = 5, TOKEN = 1, CHECKPOINT = 2 };

__attribute__((noinline)) static void pass_token(int rank, int ranks, int round)
{
    int token = round, tag = round == 2 && rank == ranks - 1 ? CHECKPOINT : TOKEN;
    if (rank > 0)
        MPI_Recv(&token, 1, MPI_INT, rank - 1, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank < ranks - 1)
        MPI_Send(&token, 1, MPI_INT, rank + 1, TOKEN, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int round = 0; round < ROUNDS; round++) {
        pass_token(rank, ranks, round);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
