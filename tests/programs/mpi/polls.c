// polls [threads]: one rank polls for its own messages, in vain at first, in each of MPI's ways.
#include <mpi.h>
#include <stdio.h>

enum { WAYS = 4, ROUNDS = 10 };

static MPI_Request requests[2];
static int in[2][4], out[4];

// Returns how many requests have completed.
__attribute__((noinline)) static int poll_once(int way)
{
    int flag = 0, count = 0, indices[2];
    if (way == 0)
        MPI_Test(&requests[requests[0] == MPI_REQUEST_NULL], &count, MPI_STATUS_IGNORE);
    if (way == 1)
        MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    if (way == 2)
        MPI_Testany(2, requests, indices, &count, MPI_STATUS_IGNORE);
    if (way == 3)
        MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    return count + 2 * flag;
}

// These two leave the stack pointer at the same place, and differ so that they are not merged.
__attribute__((noinline)) int polls_often(int way)
{
    return poll_once(way);
}

__attribute__((noinline)) int polls_seldom(int way)
{
    return 2 * poll_once(way);
}

int main(int argc, char **argv)
{
    int level, completed = 0;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    for (int round = 0; round < WAYS * ROUNDS; round++) {
        int way = round % WAYS;
        for (int i = 0; i < 2; i++)
            MPI_Irecv(in[i], 4, MPI_INT, 0, i, MPI_COMM_WORLD, &requests[i]); // = 80 0 800
        for (int i = 0; i < 10; i++)
            completed += i % 3 == 1 ? polls_seldom(way) : polls_often(way);
        for (int i = 0; i < 2; i++)
            MPI_Send(out, 2 + i, MPI_INT, 0, i, MPI_COMM_WORLD); // = 80 800 0
        while (completed < 2 * (round + 1))
            completed += poll_once(way);
    }
    printf("%d\n", completed);
    MPI_Finalize();
}
