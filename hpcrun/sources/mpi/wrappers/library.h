// The MPI library that a caller is linked with, and what its handles and constants look like.
// hpcrun is built without any MPI's header, so that one build serves them all.
#pragma once

#include "hpcrun/sources/mpi/wrappers/functions.h"

#include <stddef.h>

// An argument as it lies in a register. Above an int's 32 bits it may hold anything.
typedef uintptr_t mpi_word;
#define WORD_PARAMETERS                                                                            \
    mpi_word a0, mpi_word a1, mpi_word a2, mpi_word a3, mpi_word a4, mpi_word a5, mpi_word a6,     \
        mpi_word a7, mpi_word a8, mpi_word a9, mpi_word a10, mpi_word a11, mpi_word a12
typedef int mpi_function(WORD_PARAMETERS);

enum { SUCCESS = 0, UNDEFINED = -32766 }; // in both families

struct open_mpi_status {
    int source, tag, error, is_cancelled;
    size_t bytes;
};

struct mpich_status {
    uint32_t low_bytes, high_bytes_and_cancelled;
    int source, tag, error;
};

struct abi {
    bool has_pointers; // as Open MPI has for handles; MPICH's are ints
    size_t status_size;
    mpi_word world, no_operation, in_place, ignored_status;
    int no_process, root, cartesian, graph;
};

// These ask nothing of other ranks. Those of handles are called only once the library has accepted
// the handle, so they raise no error.
#define EACH_QUERY(Q)                                                                              \
    Q(Initialized, int *)                                                                          \
    Q(Query_thread, int *)                                                                         \
    Q(Type_size_x, mpi_word, int64_t *)                                                            \
    Q(Comm_rank, mpi_word, int *)                                                                  \
    Q(Comm_size, mpi_word, int *)                                                                  \
    Q(Comm_remote_size, mpi_word, int *)                                                           \
    Q(Comm_test_inter, mpi_word, int *)                                                            \
    Q(Comm_group, mpi_word, mpi_word *)                                                            \
    Q(Comm_remote_group, mpi_word, mpi_word *)                                                     \
    Q(Group_translate_ranks, mpi_word, int, const int *, mpi_word, int *)                          \
    Q(Group_free, mpi_word *)                                                                      \
    Q(Topo_test, mpi_word, int *)                                                                  \
    Q(Cartdim_get, mpi_word, int *)                                                                \
    Q(Cart_shift, mpi_word, int, int, int *, int *)                                                \
    Q(Graph_neighbors_count, mpi_word, int, int *)                                                 \
    Q(Dist_graph_neighbors_count, mpi_word, int *, int *, int *)

struct library_function {
    mpi_function *next[2];            // by MPI_ and by PMPI_; the first may be another tool's
    uint8_t positions['z' + 1 - 'A']; // of each letter in the signature, from 1
};

// Never freed.
struct library {
    bool is_known;                  // else only `functions` is valid
    _Atomic bool is_called_in_turn; // by one thread at a time, as far as is known yet
    struct abi abi;
#define QUERY_MEMBER(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
    EACH_QUERY(QUERY_MEMBER)
    struct library_function functions[FUNCTION_COUNT];
    uintptr_t start; // of its module
    struct library *older;
};

// The library in which a call of `function` from `caller` would end without hpcrun, or NULL if
// there is none. `*is_counted` is false if it is not known, or if it is itself the caller.
const struct library *library_of(const void *caller, enum function_id function, bool *is_counted);

// After a call has succeeded: sets `is_called_in_turn` if the program has promised that.
void library_ask_about_threads(const struct library *library);

// An element of an array of handles.
static inline mpi_word abi_handle_at(const struct abi *abi, mpi_word array, size_t index)
{
    return abi->has_pointers ? ((const mpi_word *)array)[index] : ((const uint32_t *)array)[index];
}

// The analyser does not see the library fill in a status that it was given as a word.
// NOLINTBEGIN(clang-analyzer-core.*)
// False if the status is of no message: a cancelled receive, or one from MPI_PROC_NULL.
static inline bool abi_received(const struct abi *abi, const void *status, uint64_t *bytes)
{
    if (abi->has_pointers) {
        const struct open_mpi_status *its = status;
        *bytes = its->bytes;
        return !its->is_cancelled && its->source != abi->no_process;
    }
    const struct mpich_status *its = status;
    *bytes = (uint64_t)(its->high_bytes_and_cancelled >> 1) << 32 | its->low_bytes;
    return !(its->high_bytes_and_cancelled & 1) && its->source != abi->no_process;
}
// NOLINTEND(clang-analyzer-core.*)
