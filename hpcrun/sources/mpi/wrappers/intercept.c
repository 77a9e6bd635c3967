// A call is counted before it is made, so that one which never returns shows too. Its bytes are
// counted after it has succeeded, since only then are its handles known to be valid.
#include "hpcrun/sources/mpi/wrappers/intercept.h"

#include "hpcrun/sources/mpi/wrappers/meetings.h"
#include "hpcrun/sources/mpi/wrappers/peers.h"
#include "hpcrun/sources/mpi/wrappers/requests.h"
#include "hpcrun/sources/mpi/wrappers/sizes.h"

enum { NO_LIBRARY = 16 }; // an error in any MPI

THREAD_LOCAL bool is_in_call;

// Counts the message now, or at each start of the call's persistent request.
static void deliver(const struct mpi_call *call, struct mpi_message message)
{
    if (call_has(call, PERSISTENT_REQUEST))
        request_repeat(call, &message);
    else
        hpcrun_mpi_count(call->site, NULL, &message);
}

// The status of a send and receive in one request is not that of the receive in every library.
static void count_receive(const struct mpi_call *call)
{
    const struct abi *abi = &call->library->abi;
    struct mpi_message message = {.peer = NO_RANK};
    if (call_has(call, STATUSES)) {
        if (abi_received(abi, (void *)*call_word(call, STATUSES), &message.received))
            deliver(call, message);
    } else if ((call_has(call, DESTINATION) || call_has(call, PARTITIONS) ||
                !request_expect(call)) &&
               call_int(call, SOURCE) != abi->no_process) {
        message.received = size_of_buffer(call, RECEIVING);
        deliver(call, message);
    }
}

static int point_to_point(const struct mpi_call *call)
{
    const struct abi *abi = &call->library->abi;
    struct open_mpi_status status; // the larger kind
    if (call_has(call, STATUSES) && *call_word(call, STATUSES) == abi->ignored_status)
        *call_word(call, STATUSES) = (mpi_word)&status;
    int result = call_forward(call);
    if (result != SUCCESS)
        return result;
    if (call_has(call, DESTINATION) && call_int(call, DESTINATION) != abi->no_process)
        deliver(call,
                (struct mpi_message){.sent = size_of_buffer(call, SENDING), .peer = peer_of(call)});
    if (call_has(call, SOURCE))
        count_receive(call);
    return result;
}

static int one_sided(const struct mpi_call *call)
{
    const struct abi *abi = &call->library->abi;
    int result = call_forward(call);
    if (result != SUCCESS || call_int(call, DESTINATION) == abi->no_process)
        return result;
    struct mpi_message message = {.peer = NO_RANK};
    if (call_has(call, BUFFER) &&
        !(call_has(call, OPERATION) && call_handle(call, OPERATION) == abi->no_operation))
        message.sent = size_of_buffer(call, SENDING) << call_has(call, COMPARED);
    if (call_has(call, BUFFER + RECEIVING))
        message.received = size_of_buffer(call, RECEIVING);
    deliver(call, message);
    return result;
}

static int collective(const struct mpi_call *call)
{
    int64_t entered_ns = meeting_prepare();
    int result = call_forward(call);
    if (result != SUCCESS)
        return result;
    struct mpi_message message = size_of_collective(call);
    if (call->row->shape != SHAPE_BARRIER)
        deliver(call, message);
    meeting_note(call, &message, entered_ns);
    return result;
}

static int run(const struct mpi_call *call)
{
    switch (call->row->shape) {
    case SHAPE_FREE_COMMUNICATOR:
        peers_forget(call);
        return call_forward(call);
    case SHAPE_FREE_REQUEST:
        request_forget(call);
        return call_forward(call);
    case SHAPE_START:
        return requests_start(call);
    case SHAPE_COMPLETE:
    case SHAPE_POLL:
        return requests_complete(call);
    case SHAPE_POINT_TO_POINT:
        return point_to_point(call);
    case SHAPE_ONE_SIDED:
        return one_sided(call);
    default:
        return call->row->shape >= SHAPE_BARRIER ? collective(call) : call_forward(call);
    }
}

int intercept(struct arrival arrival, mpi_word words[static PARAMETERS_MAX])
{
    bool is_counted = true;
    const struct library *library =
        arrival.repeat.library ?: library_of(arrival.caller, arrival.function, &is_counted);
    if (!library)
        return NO_LIBRARY;
    struct mpi_call call =
        call_new(library, arrival.function, arrival.is_profiling, words, arrival.repeat.site);
    if (!is_counted || (arrival.is_profiling && is_in_call))
        return call_forward(&call);
    if (!call.site && shape_communicates(call.row->shape))
        call.site = hpcrun_mpi_call(arrival.here, arrival_key(arrival), library,
                                    library->functions[arrival.function].next[true]);
    is_in_call = true;
    int result = run(&call);
    is_in_call = false;
    if (call.row->shape == SHAPE_POLL && !arrival.repeat.site && result == SUCCESS)
        library_ask_about_threads(library);
    return result;
}
