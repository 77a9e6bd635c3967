#include "hpcrun/sources/mpi/wrappers/meetings.h"

#include "hpcrun/sources/mpi/wrappers/peers.h"
#include "libcommon/primitives/clock.h"

static _Atomic uint64_t meeting_count;

// The first four are timed, and then two in each doubling of their number. Others get
// MEETING_SLOTS or more.
static unsigned slot_of(uint64_t number)
{
    unsigned shift = number < 4 ? 0 : 62 - __builtin_clzll(number);
    return number >> shift << shift == number ? 2 * shift + (number >> shift) : MEETING_SLOTS;
}

int64_t meeting_prepare(void)
{
    return slot_of(meeting_count) < MEETING_SLOTS ? clock_now_ns() : 0;
}

// Every rank must answer alike, so calls with a count for each rank are left out.
static bool is_meeting(const struct mpi_call *call, const struct mpi_message *message)
{
    enum shape shape = call->row->shape;
    bool needs_all =
        shape == SHAPE_ALLREDUCE || shape == SHAPE_ALLGATHER || shape == SHAPE_ALLTOALL;
    if (!(shape == SHAPE_BARRIER || (needs_all && message->received)) ||
        call_has(call, COUNTS + RECEIVING) || call_has(call, NEW_REQUEST) ||
        call_has(call, PERSISTENT_REQUEST))
        return false;
    const struct library *library = call->library;
    mpi_word communicator = call_handle(call, COMMUNICATOR);
    if (communicator == library->abi.world)
        return true;
    int size, has_two_groups;
    library->Comm_size(communicator, &size);
    library->Comm_test_inter(communicator, &has_two_groups);
    return !has_two_groups && size == world_size(library);
}

void meeting_note(const struct mpi_call *call, const struct mpi_message *message,
                  int64_t entered_ns)
{
    if (!is_meeting(call, message))
        return;
    unsigned slot = slot_of(meeting_count++);
    if (entered_ns && slot < MEETING_SLOTS)
        hpcrun_mpi_meeting(slot, entered_ns, clock_now_ns());
}
