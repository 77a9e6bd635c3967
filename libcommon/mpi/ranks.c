#include "libcommon/mpi/ranks.h"

#include "libcommon/messages/message.h"
#include "libcommon/mpi/launch.h"
#include "libcommon/mpi/transport.h"

#include <stdlib.h>
#include <string.h>

static const struct transport *mpi;
static int self, total = 1;
static bool spare;

static bool start_mpi(bool lacks_pmix, struct error *err)
{
    mpi = transport_load(err);
    if (!mpi)
        return false;
    if (mpi->needs_pmix && lacks_pmix) {
        mpi = NULL;
        return error_set(err, "Open MPI needs srun --mpi=pmix, or mpirun, to join the tasks");
    }
    return mpi->start(&self, &total) ||
           error_set(err, "this MPI does not allow threads (MPI_THREAD_SERIALIZED)");
}

bool ranks_start(enum ranks_mode mode, struct error *err)
{
    struct launch launch = launch_detect();
    launch_claim();
    if (mode == RANKS_NEVER || (mode == RANKS_IF_LAUNCHED && !launch.may_have_peers))
        return true;
    bool started = start_mpi(mode == RANKS_IF_LAUNCHED && launch.is_step_without_pmix, err);
    if (started && (total > 1 || !launch.has_peers))
        return true;
    if (started)
        error_set(err, "the launcher does not belong to the MPI that hpclite was built with");
    ranks_finish();
    self = 0;
    total = 1;
    if (mode == RANKS_ALWAYS)
        return false;
    spare = launch.task != 0;
    if (!spare)
        message_warn("%s; the first task does all the work", err->text);
    return true;
}

bool ranks_is_spare(void)
{
    return spare;
}

void ranks_finish(void)
{
    if (mpi)
        mpi->finish();
    mpi = NULL;
}

void ranks_abort(const struct error *err)
{
    if (total == 1)
        exit(message_fail(err));
    message_note("rank %d: %s", self, err->text);
    mpi->abort(EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

int ranks_self(void)
{
    return self;
}

int ranks_count(void)
{
    return total;
}

void ranks_send(int to, const void *bytes, size_t size)
{
    g_autoptr(GBytes) message = g_bytes_new_static(bytes, size);
    mpi->post(to, message);
    mpi->flush();
}

void ranks_post(int to, GBytes *message)
{
    mpi->post(to, message);
}

GBytes *ranks_receive(int from)
{
    return mpi->receive(from);
}

bool ranks_agree(bool ok, struct error *err)
{
    if (total == 1)
        return ok;
    uint64_t first_failed = ok ? total : self;
    mpi->reduce(&first_failed, 1, RANKS_MIN);
    if (first_failed == (uint64_t)total)
        return true;
    mpi->broadcast(err, sizeof *err, (int)first_failed);
    return first_failed != 0 && error_add_context(err, "rank %d", (int)first_failed);
}

void ranks_broadcast(void *bytes, size_t size)
{
    if (total > 1)
        mpi->broadcast(bytes, size, 0);
}

GBytes *ranks_share(GBytes *message)
{
    size_t size = 0;
    void *bytes = self == 0 ? (void *)g_bytes_get_data(message, &size) : NULL;
    ranks_broadcast(&size, sizeof size);
    if (self != 0)
        bytes = g_malloc(size);
    ranks_broadcast(bytes, size);
    return self == 0 ? g_bytes_ref(message) : g_bytes_new_take(bytes, size);
}

void ranks_reduce(uint64_t *values, size_t count, enum ranks_operation operation)
{
    if (total > 1)
        mpi->reduce(values, count, operation);
}

void ranks_sum_below(uint64_t *values, size_t count)
{
    if (total > 1)
        mpi->sum_below(values, count);
    if (self == 0 && count > 0)
        memset(values, 0, count * sizeof *values);
}
