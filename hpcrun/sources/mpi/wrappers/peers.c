#include "hpcrun/sources/mpi/wrappers/peers.h"

#include "libcommon/primitives/hash.h"

enum { GENERATIONS = 256 };

// How often a communicator with such a hash has been freed.
static _Atomic uint32_t generations[GENERATIONS];

static _Atomic uint32_t *generation_of(mpi_word communicator)
{
    return &generations[hash_mix(0, communicator) % GENERATIONS];
}

void peers_forget(const struct mpi_call *call)
{
    mpi_word pointer = *call_word(call, COMMUNICATOR);
    if (pointer)
        ++*generation_of(abi_handle_at(&call->library->abi, pointer, 0));
}

int world_size(const struct library *library)
{
    int exists = 0, size = 0;
    library->Initialized(&exists);
    if (exists)
        library->Comm_size(library->abi.world, &size);
    return size;
}

static int32_t translate(const struct library *library, mpi_word communicator, int rank)
{
    if (!world_size(library))
        return NO_RANK;
    int has_two_groups, translated = UNDEFINED;
    mpi_word group = 0, world = 0;
    library->Comm_test_inter(communicator, &has_two_groups);
    (has_two_groups ? library->Comm_remote_group : library->Comm_group)(communicator, &group);
    library->Comm_group(library->abi.world, &world);
    library->Group_translate_ranks(group, 1, &rank, world, &translated);
    library->Group_free(&group);
    library->Group_free(&world);
    return translated < 0 ? NO_RANK : translated;
}

int32_t peer_of(const struct mpi_call *call)
{
    mpi_word communicator = call_handle(call, COMMUNICATOR);
    int rank = call_int(call, DESTINATION);
    if (communicator == call->library->abi.world)
        return rank;
    if (!call->site && !call_has(call, PERSISTENT_REQUEST))
        return NO_RANK;
    // A memo holds the peer, below the generation in which that was true.
    uint64_t generation = *generation_of(communicator) + 1, spare = 0;
    uint64_t *memo = hpcrun_mpi_memo(communicator, rank) ?: &spare;
    if (*memo >> 32 != generation)
        *memo = generation << 32 | (uint32_t)translate(call->library, communicator, rank);
    return (int32_t)*memo;
}
