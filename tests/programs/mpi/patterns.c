// Every kind of call, on three ranks. A comment "= CALLS SENT RECEIVED" gives its line's totals
// over all ranks. It prints what it received, and exits with 3.
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 3, MANY = 40 };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define IGNORE_ALL MPI_STATUSES_IGNORE

static int rank, next, previous, out[256], in[256];
static unsigned checksum;

static void note(void)
{
    for (int i = 0; i < 256; i++) {
        checksum = checksum * 31 + in[i];
        in[i] = 0;
    }
}

static void point_to_point(void)
{
    MPI_Status status;
    MPI_Request requests[MANY];
    MPI_Message message;
    if (rank == 0)
        MPI_Ssend(out, 5, MPI_INT, 1, 0, WORLD); // = 1 20 0
    if (rank == 1)
        MPI_Recv(in, 256, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); // = 1 0 20
    MPI_Send(out, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD);                         // = 3 0 0
    MPI_Recv(in, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);                 // = 3 0 0
    MPI_Sendrecv_replace(in, 2, MPI_INT, next, 1, previous, 1, WORLD, &status); // = 3 24 24
    checksum += status.MPI_SOURCE;

    MPI_Datatype strided;
    MPI_Type_vector(4, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Irecv(in, 7, strided, MPI_ANY_SOURCE, 2, WORLD, &requests[0]); // = 3 0 192
    MPI_Isend(out, 2, strided, next, 2, WORLD, &requests[1]);          // = 3 192 0
    MPI_Type_free(&strided);
    MPI_Waitall(2, requests, IGNORE_ALL); // = 3 0 0
    note();

    MPI_Isend(out, 3, MPI_INT, next, 3, WORLD, requests); // = 3 36 0
    MPI_Mprobe(previous, 3, WORLD, &message, IGNORE);     // = 3 0 0
    MPI_Mrecv(in, 99, MPI_INT, &message, IGNORE);         // = 3 0 36
    MPI_Wait(requests, IGNORE);                           // = 3 0 0

    MPI_Irecv(in, 9, MPI_INT, previous, 4, WORLD, requests); // = 3 0 0
    MPI_Cancel(requests);
    MPI_Wait(requests, IGNORE); // = 3 0 0
    note();
}

// Each way to complete receives, with more requests than fit on hpcrun's stack.
static void completions(void)
{
    MPI_Request requests[MANY];
    MPI_Status statuses[MANY];
    int flag, count, indices[MANY];
    for (int way = 0; way < 6; way++) {
        for (int i = 0; i < MANY; i++)
            MPI_Irecv(in + 4 * i, 4, MPI_INT, previous, i, WORLD, &requests[i]); // = 720 0 4320
        for (int i = MANY - 1; i >= 0; i--)
            MPI_Send(out, i % 4, MPI_INT, next, i, WORLD); // = 720 4320 0
        for (int done = 0; done < MANY; done += count) {
            // clang-format off
            switch (way) {
            case 0: MPI_Test(&requests[done], &count, IGNORE); break;
            case 1: MPI_Testall(MANY, requests, &flag, statuses); count = flag * MANY; break;
            case 2: MPI_Waitany(MANY, requests, indices, statuses); count = 1; break;
            case 3: MPI_Testany(MANY, requests, indices, &count, IGNORE); break;
            case 4: MPI_Waitsome(MANY, requests, &count, indices, IGNORE_ALL); break;
            default: MPI_Testsome(MANY, requests, &count, indices, statuses);
            }
            // clang-format on
        }
        note();
    }
}

// Two communicators, one after the other, that may well get the same handle.
static void persistent_in_subcommunicators(void)
{
    for (int reversed = 0; reversed < 2; reversed++) {
        MPI_Comm ring;
        MPI_Request requests[2];
        int own;
        MPI_Comm_split(WORLD, 0, reversed ? -rank : rank, &ring);
        MPI_Comm_rank(ring, &own);
        MPI_Recv_init(in, 99, MPI_INT, MPI_ANY_SOURCE, 5, ring, &requests[0]);     // = 6 0 0
        MPI_Send_init(out, 10, MPI_INT, (own + 1) % RANKS, 5, ring, &requests[1]); // = 6 0 0
        for (int i = 0; i < 2; i++) {
            MPI_Startall(2, requests);            // = 12 480 480
            MPI_Waitall(2, requests, IGNORE_ALL); // = 12 0 0
        }
        MPI_Waitall(2, requests, IGNORE_ALL); // = 6 0 0
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[1]);
        MPI_Comm_free(&ring);
        note();
    }
}

static void collectives(void)
{
    int counts[] = {1, 2, 3}, at[] = {0, 8, 16}, own[] = {rank + 1, rank + 1, rank + 1};
    MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT}, none = MPI_DATATYPE_NULL;
    MPI_Request request;
    MPI_Barrier(WORLD);                                                     // = 3 0 0
    MPI_Bcast(out, 2, MPI_INT, 1, WORLD);                                   // = 3 8 16
    MPI_Reduce(out, in, 2, MPI_INT, MPI_SUM, 1, WORLD);                     // = 3 24 8
    MPI_Iallreduce(MPI_IN_PLACE, in, 2, MPI_INT, MPI_SUM, WORLD, &request); // = 3 24 24
    MPI_Wait(&request, IGNORE);                                             // = 3 0 0
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD);                          // = 3 12 12
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);           // = 3 72 24
    MPI_Gather(out, 2, MPI_INT, in, 2, rank ? none : MPI_INT, 0, WORLD);    // = 3 24 24
    note();
    MPI_Scatterv(out, rank ? NULL : counts, at, MPI_INT, in, *own, MPI_INT, 0, WORLD); // = 3 24 24
    MPI_Allgatherv(MPI_IN_PLACE, 7, none, in, counts, at, MPI_INT, WORLD);             // = 3 24 72
    MPI_Alltoall(out, 2, MPI_INT, in, 2, MPI_INT, WORLD);                              // = 3 72 72
    MPI_Alltoallw(out, own, (int[]){0, 16, 32}, types, in, counts, at, types, WORLD);  // = 3 72 72
    note();

    MPI_Comm ring, row, half, halves;
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, ring); // = 3 12 24
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &row);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, row); // = 3 16 16
    MPI_Comm_split(WORLD, rank == 2, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 2 ? 0 : 2, 6, &halves);
    int root = rank == 2 ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(out, 4, MPI_INT, root, halves); // = 3 16 16
    if (rank == 1)
        MPI_Send(out, 250, MPI_INT, 0, 7, halves); // = 1 1000 0
    if (rank == 2)
        MPI_Recv(in, 250, MPI_INT, 1, 7, halves, IGNORE); // = 1 0 1000
    note();
}

static void one_sided(void)
{
    int *memory;
    MPI_Win window;
    MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);                                              // = 3 0 0
    MPI_Put(out, 8, MPI_INT, next, 0, 8, MPI_INT, window);                 // = 3 96 0
    MPI_Win_fence(0, window);                                              // = 3 0 0
    MPI_Get(in, 2, MPI_INT, next, 0, 2, MPI_INT, window);                  // = 3 0 24
    MPI_Accumulate(out, 1, MPI_INT, next, 2, 1, MPI_INT, MPI_SUM, window); // = 3 12 0
    MPI_Fetch_and_op(NULL, in + 2, MPI_INT, next, 3, MPI_NO_OP, window);   // = 3 0 12
    MPI_Compare_and_swap(out, out + 1, in + 3, MPI_INT, next, 4, window);  // = 3 24 12
    MPI_Win_fence(0, window);                                              // = 3 0 0
    MPI_Win_free(&window);
    note();
}

// A library of MPI 3 must not seem to have this.
extern int MPI_Allreduce_c(const void *, void *, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm)
    __attribute__((weak));

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    next = (rank + 1) % RANKS;
    previous = (rank + RANKS - 1) % RANKS;
    for (int i = 0; i < 256; i++)
        out[i] = 1000 * rank + i;
    point_to_point();
    completions();
    persistent_in_subcommunicators();
    collectives();
    one_sided();
    // clang-format off
    if (MPI_VERSION >= 4 || MPI_Allreduce_c) MPI_Allreduce_c(out, in, 3, MPI_INT, MPI_SUM, WORLD); else MPI_Allreduce(out, in, 3, MPI_INT, MPI_SUM, WORLD); // = 3 36 36
    // clang-format on
    note();
    unsigned all;
    MPI_Reduce(&checksum, &all, 1, MPI_UNSIGNED, MPI_SUM, 0, WORLD); // = 3 12 4
    if (rank == 0)
        printf("checksum %u\n", all);
    fflush(stdout);
    MPI_Finalize();
    return 3;
}
