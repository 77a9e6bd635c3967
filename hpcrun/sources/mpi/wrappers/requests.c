// Threads share the table without a lock. MPI lets only one of them at a time use a request, and
// that one alone touches its entry. Entries are never removed, since libraries reuse their handles.
#include "hpcrun/sources/mpi/wrappers/requests.h"

#include "libcommon/primitives/hash.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SLOTS = 1 << 17, PROBES_MAX = 64 };
// The first probes keep to the start of the table, so that a few requests take up few pages.
enum { NEAR_SLOTS = 1 << 12, NEAR_PROBES = 4 };

struct request {
    _Atomic mpi_word handle;
    struct mpi_site *receiver; // the call that began a receive which has yet to complete
    enum { STARTS_NOTHING, STARTS_MESSAGE, STARTS_RECEIVE } at_start;
    struct mpi_message message;
};

static struct request *_Atomic table;

static struct request *make_table(void)
{
    struct request *made = NEXT(calloc)(SLOTS, sizeof *made), *other = NULL;
    if (!atomic_compare_exchange_strong(&table, &other, made))
        NEXT(free)(made);
    return table;
}

static inline struct request *find(mpi_word handle, bool adds)
{
    struct request *slots = table ?: adds ? make_table() : NULL;
    uint64_t first = hash_mix(0, handle);
    for (unsigned probe = 0; slots && probe < PROBES_MAX; probe++) {
        struct request *request =
            &slots[(first + probe) & ((probe < NEAR_PROBES ? NEAR_SLOTS : SLOTS) - 1)];
        mpi_word held = request->handle;
        if (!held && !adds)
            return NULL;
        if ((!held && atomic_compare_exchange_strong(&request->handle, &held, handle)) ||
            held == handle)
            return request;
    }
    return NULL;
}

static mpi_word handle_at(const struct mpi_call *call, int letter, int index)
{
    return abi_handle_at(&call->library->abi, *call_word(call, letter), index);
}

// It is for the library to refuse bad arguments.
static int count_requests(const struct mpi_call *call)
{
    if (!*call_word(call, REQUESTS))
        return 0;
    return call_has(call, REQUEST_COUNT) ? call_int(call, REQUEST_COUNT) : 1;
}

bool request_expect(const struct mpi_call *call)
{
    bool persists = call_has(call, PERSISTENT_REQUEST);
    struct request *request =
        find(handle_at(call, persists ? PERSISTENT_REQUEST : NEW_REQUEST, 0), true);
    if (request) {
        request->receiver = persists ? NULL : call->site;
        request->at_start = persists ? STARTS_RECEIVE : STARTS_NOTHING;
    }
    return request;
}

void request_repeat(const struct mpi_call *call, const struct mpi_message *message)
{
    struct request *request = find(handle_at(call, PERSISTENT_REQUEST, 0), true);
    if (request) {
        request->at_start = STARTS_MESSAGE;
        request->message = *message;
    }
}

void request_forget(const struct mpi_call *call)
{
    struct request *request =
        count_requests(call) ? find(handle_at(call, REQUESTS, 0), false) : NULL;
    if (request) {
        request->receiver = NULL;
        request->at_start = STARTS_NOTHING;
    }
}

int requests_start(const struct mpi_call *call)
{
    int result = call_forward(call);
    for (int i = 0; result == SUCCESS && i < count_requests(call); i++) {
        struct request *request = find(handle_at(call, REQUESTS, i), false);
        if (request && request->at_start == STARTS_MESSAGE)
            hpcrun_mpi_count(call->site, NULL, &request->message);
        else if (request && request->at_start == STARTS_RECEIVE)
            request->receiver = call->site;
    }
    return result;
}

// A receive that is out of the table during a call that may complete it. From that moment, another
// thread can be given the same handle.
struct taken {
    struct request *request;
    struct mpi_site *receiver;
};

static int *call_ints(const struct mpi_call *call, int letter)
{
    return (int *)*call_word(call, letter);
}

static void count_completed(const struct mpi_call *call, struct taken *taken, int count)
{
    const struct abi *abi = &call->library->abi;
    if (call_has(call, FLAG) && !*call_ints(call, FLAG))
        return;
    const int *indices = call_has(call, INDEX)     ? call_ints(call, INDEX)
                         : call_has(call, INDICES) ? call_ints(call, INDICES)
                                                   : NULL;
    int done = call_has(call, DONE_COUNT) ? *call_ints(call, DONE_COUNT) : indices ? 1 : count;
    for (int i = 0; i < done; i++) {
        int index = indices ? indices[i] : i;
        if (index < 0 || index >= count || !taken[index].receiver)
            continue;
        struct mpi_message message = {.peer = NO_RANK};
        if (abi_received(abi, (char *)*call_word(call, STATUSES) + i * abi->status_size,
                         &message.received))
            hpcrun_mpi_count(taken[index].receiver, call->site, &message);
        taken[index].receiver = NULL;
    }
}

// False unless it is a receive that is under way.
static bool take(mpi_word handle, struct taken *taken)
{
    struct request *request = find(handle, false);
    *taken = (struct taken){request, request ? request->receiver : NULL};
    if (taken->receiver)
        request->receiver = NULL;
    return taken->receiver;
}

// Counts the receives that the call has completed, and puts back those that are still under way.
static void settle(const struct mpi_call *call, int result, struct taken *taken, int count)
{
    if (result == SUCCESS)
        count_completed(call, taken, count);
    for (int i = 0; i < count; i++)
        if (taken[i].receiver && handle_at(call, REQUESTS, i) == taken[i].request->handle)
            taken[i].request->receiver = taken[i].receiver;
}

static int complete(const struct mpi_call *call, int count, struct taken *taken, void *statuses)
{
    bool receives = false;
    for (int i = 0; i < count; i++)
        receives |= take(handle_at(call, REQUESTS, i), &taken[i]);
    if (!receives)
        return call_forward(call);
    if (*call_word(call, STATUSES) == call->library->abi.ignored_status)
        *call_word(call, STATUSES) = (mpi_word)statuses;
    int result = call_forward(call);
    settle(call, result, taken, count);
    return result;
}

int requests_complete(const struct mpi_call *call)
{
    int count = count_requests(call);
    if (count <= FEW_REQUESTS) {
        struct taken taken[FEW_REQUESTS];
        struct open_mpi_status statuses[FEW_REQUESTS]; // the larger kind
        return complete(call, count, taken, statuses);
    }
    struct taken *taken = NEXT(malloc)(count * (sizeof *taken + sizeof(struct open_mpi_status)));
    int result = taken ? complete(call, count, taken, taken + count) : call_forward(call);
    NEXT(free)(taken);
    return result;
}

void requests_settle_late(const struct mpi_call *call, int result, const mpi_word *handles,
                          int count)
{
    struct taken taken[FEW_REQUESTS];
    for (int i = 0; i < count; i++)
        take(handles[i], &taken[i]);
    settle(call, result, taken, count);
}
