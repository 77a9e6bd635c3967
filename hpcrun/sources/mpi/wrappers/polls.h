// MPI_Test and its kin, which a program may call after every few instructions of its own. Each gets
// a copy of this code, in which the compiler works out where the arguments are.
#pragma once

#include "hpcrun/sources/mpi/wrappers/intercept.h"
#include "hpcrun/sources/mpi/wrappers/requests.h"

#include <string.h>

enum { POLL_PARAMETERS_MAX = 5 };
typedef int poll_function(mpi_word, mpi_word, mpi_word, mpi_word, mpi_word);

// Programs take turns between a few of these functions, so each has its own.
static inline struct mpi_shortcut *poll_shortcut(struct arrival arrival)
{
    enum { SHORTCUTS = 8 };
    static THREAD_LOCAL struct mpi_shortcut shortcuts[SHORTCUTS];
    return &shortcuts[arrival.function % SHORTCUTS];
}

// Makes a poll that has been counted as a repeat, and looks its requests up only if it has
// completed some. False if the call is left to `intercept`.
__attribute__((always_inline)) static inline bool poll_again(struct arrival arrival,
                                                             const char *signature,
                                                             mpi_word w[static POLL_PARAMETERS_MAX],
                                                             int *result)
{
#define ARGUMENT(letter) w[strchr(signature, letter) - signature]
    const struct library *library = arrival.repeat.library;
    int count = strchr(signature, REQUEST_COUNT) ? (int)ARGUMENT(REQUEST_COUNT) : 1;
    if (!library->is_called_in_turn || count < 1 || count > FEW_REQUESTS || !ARGUMENT(REQUESTS))
        return false;
    mpi_word handles[FEW_REQUESTS];
    for (int i = 0; i < count; i++)
        handles[i] = abi_handle_at(&library->abi, ARGUMENT(REQUESTS), i);
    struct open_mpi_status statuses[FEW_REQUESTS]; // the larger kind
    if (ARGUMENT(STATUSES) == library->abi.ignored_status)
        ARGUMENT(STATUSES) = (mpi_word)statuses;
    void *next = library->functions[arrival.function].next[arrival.is_profiling];
    is_in_call = true;
    *result = ((poll_function *)next)(w[0], w[1], w[2], w[3], w[4]);
    is_in_call = false;
    const int *done = (int *)(strchr(signature, FLAG) ? ARGUMENT(FLAG) : ARGUMENT(DONE_COUNT));
    if (__builtin_expect(*result != SUCCESS || *done, false)) {
        mpi_word words[] = {w[0], w[1], w[2], w[3], w[4]};
        struct mpi_call call =
            call_new(library, arrival.function, arrival.is_profiling, words, arrival.repeat.site);
        requests_settle_late(&call, *result, handles, count);
    }
    return true;
#undef ARGUMENT
}
