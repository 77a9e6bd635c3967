// MPI: records the calls and messages that the wrappers in libhpcrun_mpi.so see, by call path.
// Nothing here calls MPI.
#pragma once

#include "hpcrun/callpath/repeats.h"
#include "hpcrun/loader/image.h"
#include "hpcrun/state/next_function.h"
#include "hpcrun/unwind/arch/arch.h"

// One call path of one thread, down to one function of MPI. It lasts as long as the process.
struct mpi_site;

struct library;

// Counts a call of the library's `function`. `here` is in the wrapper that the program has called,
// which keeps a frame pointer, and `key` tells that wrapper and its caller from others. NULL if the
// thread is not being measured.
EXPORT struct mpi_site *hpcrun_mpi_call(const struct registers *here, uint64_t key,
                                        const struct library *library, const void *function);

struct mpi_repeat {
    struct mpi_site *site;
    const struct library *library;
};

// All that one thread needs to count a call from one stack again, without leaving the wrapper. It
// starts zeroed.
struct mpi_shortcut {
    const struct repeat *repeat;
    struct mpi_repeat counted;
    double *calls;
    struct thread *const *current_thread, *thread;
    const atomic_uint *holds;
    const _Atomic uint64_t *unloads;
    uint64_t unload_count;
};

// Counts a call only if its stack is known from such a call, and then fills `shortcut`, which may
// be NULL. Otherwise the site is NULL.
EXPORT struct mpi_repeat hpcrun_mpi_call_again(const struct registers *here, uint64_t key,
                                               struct mpi_shortcut *shortcut);

// Counts a call if it is the shortcut's.
static inline bool mpi_shortcut_count(const struct mpi_shortcut *shortcut, struct registers here,
                                      uint64_t key)
{
    const struct repeat *repeat = shortcut->repeat;
    bool is_same = repeat && *shortcut->current_thread == shortcut->thread && !*shortcut->holds &&
                   *shortcut->unloads == shortcut->unload_count &&
                   repeat->value == shortcut->counted.site &&
                   repeat_starts_at(repeat, &here, key) && !repeat->trail.has_repeats &&
                   trail_starts_are_unchanged(&repeat->trail);
    if (__builtin_expect(is_same, true))
        ++*shortcut->calls;
    return is_same;
}

struct mpi_message {
    uint64_t sent, received; // bytes
    int32_t peer;            // in MPI_COMM_WORLD, if it was sent point to point; else NO_RANK
};

// Counts a message at `site`, or if that is another thread's at `own_site`. Either may be NULL.
EXPORT void hpcrun_mpi_count(struct mpi_site *site, struct mpi_site *own_site,
                             const struct mpi_message *message);

// Records when this rank entered and left a collective call that waits for all ranks.
EXPORT void hpcrun_mpi_meeting(unsigned slot, int64_t entered_ns, int64_t left_ns);

// A word of the calling thread's for a pair of keys, at first 0. NULL if there is no room.
EXPORT uint64_t *hpcrun_mpi_memo(uint64_t first, uint64_t second);

// Returns where a module's calls to `name` are to go, or NULL. `is_binding` says that the module
// implements MPI's Fortran functions.
typedef void *mpi_redirection(const char *name, bool is_binding);
// Applies it to the modules that are loaded, and to each later one.
EXPORT void hpcrun_mpi_redirect(mpi_redirection *choose);

// image_find and images_unload_count, for the wrappers.
EXPORT bool hpcrun_mpi_find_image(const void *code, struct image *image);
EXPORT uint64_t hpcrun_mpi_unload_count(void);

// Says, in the first rank, that `library` is no MPI that the wrappers know.
EXPORT void hpcrun_mpi_unknown(const char *library);
