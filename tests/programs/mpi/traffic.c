// traffic BYTES SECONDS [hang]: two ranks exchange messages of that size until the first has used
// so much CPU time. A third of the exchanges come through another caller.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int peer, size;
static char *out, *in;
static volatile int rounds;

__attribute__((noinline)) static void exchange(void)
{
    MPI_Request requests[2];
    MPI_Irecv(in, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[1]); // the sender
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

__attribute__((noinline)) static void often(void)
{
    exchange();
    rounds++;
}

__attribute__((noinline)) static void seldom(void)
{
    exchange();
    rounds += 1;
    __asm__ volatile("nop"); // Keeps the compiler from making one function of the two.
}

static void *complete(void *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
    return NULL;
}

static void receive_across_threads(void)
{
    MPI_Request request;
    pthread_t thread;
    MPI_Irecv(in, size, MPI_BYTE, peer, 1, MPI_COMM_WORLD, &request);
    MPI_Send(out, size, MPI_BYTE, peer, 1, MPI_COMM_WORLD);
    pthread_create(&thread, NULL, complete, &request);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    int level, goes_on = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &peer);
    peer ^= 1;
    size = atoi(argv[1]);
    out = memset(malloc(size), 1, size);
    in = malloc(size);
    clock_t end = clock() + (clock_t)(atof(argv[2]) * CLOCKS_PER_SEC);
    while (goes_on) {
        for (int i = 0; i < (size > 4096 ? 3 : 60); i++)
            (i % 3 ? often : seldom)();
        goes_on = clock() < end;
        MPI_Allreduce(MPI_IN_PLACE, &goes_on, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    }
    receive_across_threads();
    MPI_Barrier(MPI_COMM_WORLD);
    if (peer == 1)
        printf("%d\n", rounds);
    fflush(stdout);
    if (argc > 3)
        MPI_Recv(in, size, MPI_BYTE, peer, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
