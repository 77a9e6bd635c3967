#include "hpcrun/sources/mpi/wrappers/sizes.h"

static int64_t count_at(const struct mpi_call *call, enum side side, int index)
{
    bool is_large = call->row->has_large_counts;
    if (call_has(call, COUNTS + side)) {
        mpi_word counts = *call_word(call, COUNTS + side);
        return is_large ? ((const int64_t *)counts)[index] : ((const int *)counts)[index];
    }
    if (!call_has(call, COUNT + side))
        return 1;
    return is_large ? (int64_t)*call_word(call, COUNT + side) : call_int(call, COUNT + side);
}

// The type of no elements may be any handle.
static uint64_t bytes_of(const struct mpi_call *call, int64_t count, mpi_word type)
{
    int64_t size = 0;
    if (count > 0)
        call->library->Type_size_x(type, &size);
    return size > 0 ? count * size : 0;
}

// The part of a buffer that is for one rank.
static uint64_t block(const struct mpi_call *call, enum side side, int index)
{
    mpi_word type = call_has(call, TYPES + side)
                        ? abi_handle_at(&call->library->abi, *call_word(call, TYPES + side), index)
                        : call_handle(call, TYPE + side);
    return bytes_of(call, count_at(call, side, index), type);
}

static uint64_t blocks(const struct mpi_call *call, enum side side, int count)
{
    if (!call_has(call, COUNTS + side))
        return count ? count * block(call, side, 0) : 0;
    bool has_types = call_has(call, TYPES + side);
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += has_types ? (int64_t)block(call, side, i) : count_at(call, side, i);
    return has_types ? (uint64_t)sum : bytes_of(call, sum, call_handle(call, TYPE + side));
}

uint64_t size_of_buffer(const struct mpi_call *call, enum side side)
{
    uint64_t bytes = block(call, call_has(call, TYPE + side) ? side : SENDING, 0);
    return call_has(call, PARTITIONS) ? bytes * call_int(call, PARTITIONS) : bytes;
}

// This rank's place in a collective call.
struct member {
    int rank, local_count;
    int sources, destinations; // the ranks that it may get from and give to
    int dimensions;            // of a grid, whose neighbours are not among those
    bool is_root, is_leaf;     // a root is a leaf too, except between two groups
};

static void count_neighbors(const struct library *library, mpi_word communicator,
                            struct member *member)
{
    int topology, count, is_weighted;
    library->Topo_test(communicator, &topology);
    if (topology == library->abi.cartesian) {
        library->Cartdim_get(communicator, &member->dimensions);
        member->sources = member->destinations = 0;
    } else if (topology == library->abi.graph) {
        library->Graph_neighbors_count(communicator, member->rank, &count);
        member->sources = member->destinations = count;
    } else {
        library->Dist_graph_neighbors_count(communicator, &member->sources, &member->destinations,
                                            &is_weighted);
    }
}

static struct member member_of(const struct mpi_call *call)
{
    const struct library *library = call->library;
    mpi_word communicator = call_handle(call, COMMUNICATOR);
    struct member member = {0};
    int has_two_groups;
    library->Comm_test_inter(communicator, &has_two_groups);
    library->Comm_rank(communicator, &member.rank);
    library->Comm_size(communicator, &member.local_count);
    member.sources = member.local_count;
    if (has_two_groups)
        library->Comm_remote_size(communicator, &member.sources);
    member.destinations = member.sources;
    if (call->row->shape >= SHAPE_NEIGHBOR_ALLGATHER)
        count_neighbors(library, communicator, &member);
    if (call_has(call, ROOT)) {
        int root = call_int(call, ROOT);
        member.is_root = root == (has_two_groups ? library->abi.root : member.rank);
        member.is_leaf = root >= 0;
    }
    return member;
}

static bool is_in_place(const struct mpi_call *call, enum side side)
{
    return *call_word(call, BUFFER + side) == call->library->abi.in_place;
}

// The one block that a rank has on `side`. In place, that is described by the other side.
static uint64_t own_block(const struct mpi_call *call, enum side side, const struct member *member)
{
    return is_in_place(call, side)
               ? block(call, side == SENDING ? RECEIVING : SENDING, member->rank)
               : block(call, side, 0);
}

static struct mpi_message moved(uint64_t sent, uint64_t received)
{
    return (struct mpi_message){sent, received, NO_RANK};
}

static struct mpi_message size_with_root(const struct mpi_call *call, const struct member *member)
{
    bool is_root = member->is_root, is_leaf = member->is_leaf;
    if (call->row->shape == SHAPE_GATHER)
        return moved(is_leaf ? own_block(call, SENDING, member) : 0,
                     is_root ? blocks(call, RECEIVING, member->sources) : 0);
    if (call->row->shape == SHAPE_SCATTER)
        return moved(is_root ? blocks(call, SENDING, member->destinations) : 0,
                     is_leaf ? own_block(call, RECEIVING, member) : 0);
    uint64_t bytes = is_root || is_leaf ? block(call, SENDING, 0) : 0;
    return call->row->shape == SHAPE_REDUCE ? moved(is_leaf ? bytes : 0, is_root ? bytes : 0)
                                            : moved(is_root ? bytes : 0, is_root ? 0 : bytes);
}

// At the edge of a grid that is not periodic, a neighbour has a block in the buffers but is no
// rank.
static struct mpi_message size_in_grid(const struct mpi_call *call, int dimensions)
{
    bool sends_one = call->row->shape == SHAPE_NEIGHBOR_ALLGATHER;
    uint64_t sent = 0, received = 0;
    for (int i = 0, neighbors[2]; i < 2 * dimensions; i++) {
        if (i % 2 == 0)
            call->library->Cart_shift(call_handle(call, COMMUNICATOR), i / 2, 1, &neighbors[0],
                                      &neighbors[1]);
        if (neighbors[i % 2] == call->library->abi.no_process)
            continue;
        sent = (sends_one ? 0 : sent) + block(call, SENDING, i);
        received += block(call, RECEIVING, i);
    }
    return moved(sent, received);
}

struct mpi_message size_of_collective(const struct mpi_call *call)
{
    enum shape shape = call->row->shape;
    if (shape == SHAPE_BARRIER || shape == SHAPE_ALLREDUCE || shape == SHAPE_SCAN) {
        uint64_t bytes = shape == SHAPE_BARRIER ? 0 : block(call, SENDING, 0);
        return moved(bytes, bytes);
    }
    struct member member = member_of(call);
    if (call_has(call, ROOT))
        return size_with_root(call, &member);
    if (member.dimensions)
        return size_in_grid(call, member.dimensions);
    if (shape == SHAPE_REDUCE_SCATTER)
        return moved(blocks(call, RECEIVING, member.local_count),
                     block(call, RECEIVING, member.rank));
    uint64_t received = blocks(call, RECEIVING, member.sources);
    if (shape == SHAPE_ALLGATHER || shape == SHAPE_NEIGHBOR_ALLGATHER)
        return moved(member.destinations ? own_block(call, SENDING, &member) : 0, received);
    return moved(is_in_place(call, SENDING) ? received : blocks(call, SENDING, member.destinations),
                 received);
}
