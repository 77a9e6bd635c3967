// The only code that links MPI. Every operation is a non-blocking one followed by our own wait,
// because MPI's waits spin.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no other waits.
#include "libcommon/mpi/transport.h"

#include <mpi.h>
#include <sched.h>

// Data travels in pieces. That keeps counts within an int, and it lets a wait tell a transfer
// that advances, where sleeping would cost bandwidth, from a peer that is busy elsewhere.
enum { PIECE_BYTES = 1 << 20, PIECE_VALUES = PIECE_BYTES / sizeof(uint64_t) };
enum { TAG_SIZE, TAG_PIECE };
enum { EAGER_MICROSECONDS = 200, LONGEST_SLEEP_MICROSECONDS = 5000 };

// A message on its way: its size, then its pieces.
struct outgoing {
    GBytes *message;
    uint64_t size;
    size_t request_count, requests_done;
    MPI_Request requests[];
};

static GQueue posted = G_QUEUE_INIT;

// Sleeping for a share of the time waited so far adds no more than that share to any wait.
static MPI_Status await(MPI_Request *request)
{
    MPI_Status status;
    int64_t begin = g_get_monotonic_time();
    for (int done; MPI_Test(request, &done, &status), !done;) {
        int64_t waited = g_get_monotonic_time() - begin;
        if (waited < EAGER_MICROSECONDS)
            sched_yield();
        else
            g_usleep(MIN(waited / 16, LONGEST_SLEEP_MICROSECONDS));
    }
    return status;
}

static void release_sent(bool wait)
{
    for (struct outgoing *outgoing; (outgoing = g_queue_peek_head(&posted));) {
        for (; outgoing->requests_done < outgoing->request_count; outgoing->requests_done++) {
            MPI_Request *request = &outgoing->requests[outgoing->requests_done];
            int done = true;
            if (wait)
                await(request);
            else
                MPI_Test(request, &done, MPI_STATUS_IGNORE);
            if (!done)
                return;
        }
        g_bytes_unref(outgoing->message);
        g_free(g_queue_pop_head(&posted));
    }
}

static void post(int to, GBytes *message)
{
    size_t size;
    const char *bytes = g_bytes_get_data(message, &size);
    size_t request_count = 1 + (size + PIECE_BYTES - 1) / PIECE_BYTES;
    struct outgoing *outgoing = g_malloc(sizeof *outgoing + request_count * sizeof(MPI_Request));
    *outgoing = (struct outgoing){g_bytes_ref(message), size, request_count, 0};
    MPI_Request *request = outgoing->requests;
    MPI_Isend(&outgoing->size, 1, MPI_UINT64_T, to, TAG_SIZE, MPI_COMM_WORLD, request++);
    for (size_t at = 0; at < size; at += PIECE_BYTES)
        MPI_Isend(bytes + at, (int)MIN(size - at, PIECE_BYTES), MPI_BYTE, to, TAG_PIECE,
                  MPI_COMM_WORLD, request++);
    g_queue_push_tail(&posted, outgoing);
    release_sent(false);
}

static void flush(void)
{
    release_sent(true);
}

static GBytes *receive(int from)
{
    uint64_t size;
    MPI_Request request;
    MPI_Irecv(&size, 1, MPI_UINT64_T, from == RANKS_ANY ? MPI_ANY_SOURCE : from, TAG_SIZE,
              MPI_COMM_WORLD, &request);
    int sender = await(&request).MPI_SOURCE;
    char *bytes = g_malloc(size);
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        MPI_Irecv(bytes + at, (int)MIN(size - at, PIECE_BYTES), MPI_BYTE, sender, TAG_PIECE,
                  MPI_COMM_WORLD, &request);
        await(&request);
    }
    return g_bytes_new_take(bytes, size);
}

static void broadcast(void *bytes, size_t size, int root)
{
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        MPI_Request request;
        MPI_Ibcast((char *)bytes + at, (int)MIN(size - at, PIECE_BYTES), MPI_BYTE, root,
                   MPI_COMM_WORLD, &request);
        await(&request);
    }
}

// Some MPIs compare unsigned values as signed ones, so we give them signed values in equal order.
static void flip_top_bits(uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] ^= UINT64_C(1) << 63;
}

static void reduce(uint64_t *values, size_t count, enum ranks_operation operation)
{
    MPI_Op combine[] = {
        [RANKS_SUM] = MPI_SUM, [RANKS_MIN] = MPI_MIN, [RANKS_MAX] = MPI_MAX, [RANKS_OR] = MPI_BOR};
    bool ordered = operation == RANKS_MIN || operation == RANKS_MAX;
    flip_top_bits(values, ordered ? count : 0);
    for (size_t at = 0; at < count; at += PIECE_VALUES) {
        MPI_Request request;
        MPI_Iallreduce(MPI_IN_PLACE, values + at, (int)MIN(count - at, PIECE_VALUES),
                       ordered ? MPI_INT64_T : MPI_UINT64_T, combine[operation], MPI_COMM_WORLD,
                       &request);
        await(&request);
    }
    flip_top_bits(values, ordered ? count : 0);
}

static void sum_below(uint64_t *values, size_t count)
{
    for (size_t at = 0; at < count; at += PIECE_VALUES) {
        MPI_Request request;
        MPI_Iexscan(MPI_IN_PLACE, values + at, (int)MIN(count - at, PIECE_VALUES), MPI_UINT64_T,
                    MPI_SUM, MPI_COMM_WORLD, &request);
        await(&request);
    }
}

static bool start(int *self, int *count)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, self);
    MPI_Comm_size(MPI_COMM_WORLD, count);
    return provided >= MPI_THREAD_SERIALIZED;
}

static void finish(void)
{
    flush();
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Finalize();
}

static void abort_all(int status)
{
    MPI_Abort(MPI_COMM_WORLD, status);
}

const struct transport hpclite_transport = {
#ifdef OPEN_MPI
    .needs_pmix = true,
#endif
    .start = start,
    .finish = finish,
    .abort = abort_all,
    .post = post,
    .flush = flush,
    .receive = receive,
    .broadcast = broadcast,
    .reduce = reduce,
    .sum_below = sum_below,
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
