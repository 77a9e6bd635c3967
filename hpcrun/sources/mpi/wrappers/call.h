// One call of a known library, with its arguments by their letters in functions.h.
#pragma once

#include "hpcrun/sources/mpi/mpi.h"
#include "hpcrun/sources/mpi/wrappers/library.h"
#include "libcommon/recording/layout/facts.h"

struct mpi_call {
    const struct library *library;
    const struct function_row *row;
    const uint8_t *positions;
    mpi_function *next;
    mpi_word *words;
    struct mpi_site *site; // NULL unless it is being measured
};

static inline struct mpi_call call_new(const struct library *library, enum function_id id,
                                       bool is_profiling, mpi_word *words, struct mpi_site *site)
{
    const struct library_function *function = &library->functions[id];
    return (struct mpi_call){
        library, &function_rows[id], function->positions, function->next[is_profiling], words,
        site};
}

// Added to the letter of a buffer, count or type.
enum side { SENDING = 0, RECEIVING = 'A' - 'a' };

static inline bool call_has(const struct mpi_call *call, int letter)
{
    return call->positions[letter - 'A'];
}

// What is stored there is what the library gets.
static inline mpi_word *call_word(const struct mpi_call *call, int letter)
{
    return &call->words[call->positions[letter - 'A'] - 1];
}

static inline int call_int(const struct mpi_call *call, int letter)
{
    return (int)*call_word(call, letter);
}

static inline mpi_word call_handle(const struct mpi_call *call, int letter)
{
    mpi_word word = *call_word(call, letter);
    return call->library->abi.has_pointers ? word : (uint32_t)word;
}

static inline int call_forward(const struct mpi_call *call)
{
    const mpi_word *w = call->words;
    return call->next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                      w[12]);
}
