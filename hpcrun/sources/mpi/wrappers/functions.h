// The functions of MPI that are wrapped. Every wrapper is generated from this table.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What a call does. The collective shapes come last.
enum shape {
    SHAPE_PLAIN, // moves no data itself
    SHAPE_FINALIZE,
    SHAPE_FREE_COMMUNICATOR,
    SHAPE_FREE_REQUEST,
    SHAPE_START,
    SHAPE_COMPLETE,
    SHAPE_POLL, // completes requests too, but most often none
    SHAPE_POINT_TO_POINT,
    SHAPE_ONE_SIDED,
    SHAPE_BARRIER,
    SHAPE_BROADCAST,
    SHAPE_REDUCE,
    SHAPE_ALLREDUCE,
    SHAPE_SCAN,
    SHAPE_REDUCE_SCATTER,
    SHAPE_GATHER,
    SHAPE_SCATTER,
    SHAPE_ALLGATHER,
    SHAPE_ALLTOALL,
    SHAPE_NEIGHBOR_ALLGATHER,
    SHAPE_NEIGHBOR_ALLTOALL,
};

// A signature has a letter for each parameter, and '.' for one that says nothing about messages.
// For the four of data, a capital is the same on the receiving side.
enum parameter {
    BUFFER = 'b',
    COUNT = 'c',
    COUNTS = 'v', // one for each rank
    TYPE = 't',
    TYPES = 'w',
    COMPARED = 'k', // a second element that is sent
    PARTITIONS = 'n',
    DESTINATION = 'd',
    SOURCE = 'e', // a rank or a matched message
    ROOT = 'r',
    OPERATION = 'o',
    COMMUNICATOR = 'm',
    NEW_REQUEST = 'q',
    PERSISTENT_REQUEST = 'p',
    REQUEST_COUNT = 'N',
    REQUESTS = 'Q',
    STATUSES = 's',
    FLAG = 'f',
    INDEX = 'i',
    DONE_COUNT = 'D',
    INDICES = 'I',
};

// F(name, shape, signature, version, has_large_counts), where the version is MPI_3 or MPI_4.
#define SINGLE(F, name, shape, signature) F(name, shape, signature, MPI_3, false)
#define WITH_LARGE_SINCE(version, F, name, shape, signature)                                       \
    F(name, shape, signature, version, false) F(name##_c, shape, signature, MPI_4, true)
#define WITH_LARGE(...) WITH_LARGE_SINCE(MPI_3, __VA_ARGS__)
#define SEND(F, name, nonblocking)                                                                 \
    WITH_LARGE(F, name, POINT_TO_POINT, "bctd.m")                                                  \
    WITH_LARGE(F, nonblocking, POINT_TO_POINT, "bctd.mq")                                          \
    WITH_LARGE(F, name##_init, POINT_TO_POINT, "bctd.mp")
#define COLLECTIVE(F, name, nonblocking, shape, signature)                                         \
    WITH_LARGE(F, name, shape, signature)                                                          \
    WITH_LARGE(F, nonblocking, shape, signature "q")                                               \
    WITH_LARGE_SINCE(MPI_4, F, name##_init, shape, signature ".p")
#define ONE_SIDED(F, name, with_request, signature)                                                \
    WITH_LARGE(F, name, ONE_SIDED, signature) WITH_LARGE(F, with_request, ONE_SIDED, signature ".")

#define EACH_FUNCTION(F)                                                                           \
    SEND(F, Send, Isend)                                                                           \
    SEND(F, Bsend, Ibsend)                                                                         \
    SEND(F, Rsend, Irsend)                                                                         \
    SEND(F, Ssend, Issend)                                                                         \
    WITH_LARGE(F, Recv, POINT_TO_POINT, "BCTe.ms")                                                 \
    WITH_LARGE(F, Irecv, POINT_TO_POINT, "BCTe.mq")                                                \
    WITH_LARGE(F, Recv_init, POINT_TO_POINT, "BCTe.mp")                                            \
    WITH_LARGE(F, Mrecv, POINT_TO_POINT, "BCTes")                                                  \
    WITH_LARGE(F, Imrecv, POINT_TO_POINT, "BCTeq")                                                 \
    WITH_LARGE(F, Sendrecv, POINT_TO_POINT, "bctd.BCTe.ms")                                        \
    WITH_LARGE(F, Sendrecv_replace, POINT_TO_POINT, "bctd.e.ms")                                   \
    WITH_LARGE_SINCE(MPI_4, F, Isendrecv, POINT_TO_POINT, "bctd.BCTe.mq")                          \
    WITH_LARGE_SINCE(MPI_4, F, Isendrecv_replace, POINT_TO_POINT, "bctd.e.mq")                     \
    F(Psend_init, POINT_TO_POINT, "bnctd.m.p", MPI_4, true)                                        \
    F(Precv_init, POINT_TO_POINT, "BnCTe.m.p", MPI_4, true)                                        \
    SINGLE(F, Probe, PLAIN, "....")                                                                \
    SINGLE(F, Iprobe, PLAIN, ".....")                                                              \
    SINGLE(F, Mprobe, PLAIN, ".....")                                                              \
    SINGLE(F, Improbe, PLAIN, "......")                                                            \
    SINGLE(F, Start, START, "Q")                                                                   \
    SINGLE(F, Startall, START, "NQ")                                                               \
    SINGLE(F, Wait, COMPLETE, "Qs")                                                                \
    SINGLE(F, Test, POLL, "Qfs")                                                                   \
    SINGLE(F, Waitall, COMPLETE, "NQs")                                                            \
    SINGLE(F, Testall, POLL, "NQfs")                                                               \
    SINGLE(F, Waitany, COMPLETE, "NQis")                                                           \
    SINGLE(F, Testany, POLL, "NQifs")                                                              \
    SINGLE(F, Waitsome, COMPLETE, "NQDIs")                                                         \
    SINGLE(F, Testsome, POLL, "NQDIs")                                                             \
    COLLECTIVE(F, Barrier, Ibarrier, BARRIER, "m")                                                 \
    COLLECTIVE(F, Bcast, Ibcast, BROADCAST, "bctrm")                                               \
    COLLECTIVE(F, Reduce, Ireduce, REDUCE, "bBct.rm")                                              \
    COLLECTIVE(F, Allreduce, Iallreduce, ALLREDUCE, "bBct.m")                                      \
    COLLECTIVE(F, Scan, Iscan, SCAN, "bBct.m")                                                     \
    COLLECTIVE(F, Exscan, Iexscan, SCAN, "bBct.m")                                                 \
    COLLECTIVE(F, Reduce_scatter, Ireduce_scatter, REDUCE_SCATTER, "bBVT.m")                       \
    COLLECTIVE(F, Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER, "bBCT.m")           \
    COLLECTIVE(F, Gather, Igather, GATHER, "bctBCTrm")                                             \
    COLLECTIVE(F, Gatherv, Igatherv, GATHER, "bctBV.Trm")                                          \
    COLLECTIVE(F, Scatter, Iscatter, SCATTER, "bctBCTrm")                                          \
    COLLECTIVE(F, Scatterv, Iscatterv, SCATTER, "bv.tBCTrm")                                       \
    COLLECTIVE(F, Allgather, Iallgather, ALLGATHER, "bctBCTm")                                     \
    COLLECTIVE(F, Allgatherv, Iallgatherv, ALLGATHER, "bctBV.Tm")                                  \
    COLLECTIVE(F, Alltoall, Ialltoall, ALLTOALL, "bctBCTm")                                        \
    COLLECTIVE(F, Alltoallv, Ialltoallv, ALLTOALL, "bv.tBV.Tm")                                    \
    COLLECTIVE(F, Alltoallw, Ialltoallw, ALLTOALL, "bv.wBV.Wm")                                    \
    COLLECTIVE(F, Neighbor_allgather, Ineighbor_allgather, NEIGHBOR_ALLGATHER, "bctBCTm")          \
    COLLECTIVE(F, Neighbor_allgatherv, Ineighbor_allgatherv, NEIGHBOR_ALLGATHER, "bctBV.Tm")       \
    COLLECTIVE(F, Neighbor_alltoall, Ineighbor_alltoall, NEIGHBOR_ALLTOALL, "bctBCTm")             \
    COLLECTIVE(F, Neighbor_alltoallv, Ineighbor_alltoallv, NEIGHBOR_ALLTOALL, "bv.tBV.Tm")         \
    COLLECTIVE(F, Neighbor_alltoallw, Ineighbor_alltoallw, NEIGHBOR_ALLTOALL, "bv.wBV.Wm")         \
    ONE_SIDED(F, Put, Rput, "bctd....")                                                            \
    ONE_SIDED(F, Get, Rget, "BCTd....")                                                            \
    ONE_SIDED(F, Accumulate, Raccumulate, "bctd.....")                                             \
    ONE_SIDED(F, Get_accumulate, Rget_accumulate, "bctBCTd...o.")                                  \
    SINGLE(F, Fetch_and_op, ONE_SIDED, "bBtd.o.")                                                  \
    SINGLE(F, Compare_and_swap, ONE_SIDED, "bkBtd..")                                              \
    SINGLE(F, Win_fence, PLAIN, "..")                                                              \
    SINGLE(F, Win_start, PLAIN, "...")                                                             \
    SINGLE(F, Win_complete, PLAIN, ".")                                                            \
    SINGLE(F, Win_post, PLAIN, "...")                                                              \
    SINGLE(F, Win_wait, PLAIN, ".")                                                                \
    SINGLE(F, Win_test, PLAIN, "..")                                                               \
    SINGLE(F, Win_lock, PLAIN, "....")                                                             \
    SINGLE(F, Win_lock_all, PLAIN, "..")                                                           \
    SINGLE(F, Win_unlock, PLAIN, "..")                                                             \
    SINGLE(F, Win_unlock_all, PLAIN, ".")                                                          \
    SINGLE(F, Win_flush, PLAIN, "..")                                                              \
    SINGLE(F, Win_flush_all, PLAIN, ".")                                                           \
    SINGLE(F, Win_flush_local, PLAIN, "..")                                                        \
    SINGLE(F, Win_flush_local_all, PLAIN, ".")                                                     \
    SINGLE(F, Request_free, FREE_REQUEST, "Q")                                                     \
    SINGLE(F, Comm_free, FREE_COMMUNICATOR, "m")                                                   \
    SINGLE(F, Comm_disconnect, FREE_COMMUNICATOR, "m")                                             \
    SINGLE(F, Finalize, FINALIZE, "")

#define FUNCTION_ID(name, ...) FUNCTION_##name,
enum function_id { EACH_FUNCTION(FUNCTION_ID) FUNCTION_COUNT };
#undef FUNCTION_ID

enum { PARAMETERS_MAX = 13 };

struct function_row {
    const char *profiling_name; // "PMPI_Send"; the ordinary name follows its P
    const char *signature;
    enum shape shape;
    bool has_large_counts;
};

extern const struct function_row function_rows[FUNCTION_COUNT];
