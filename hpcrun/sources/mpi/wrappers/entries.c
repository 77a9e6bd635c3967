// How the program's calls reach the wrappers. Every parameter of theirs is an integer or a pointer,
// so they are passed on as words, whatever the library means by them.
//
// MPI 3's names are exported. MPI 4's are not, since programs look for them to learn what their
// library can do; and Fortran bindings call PMPI_ names, as does the library itself. Imports of
// those two kinds are redirected instead, in the modules that they concern.
#include "hpcrun/sources/mpi/wrappers/intercept.h"
#include "hpcrun/sources/mpi/wrappers/polls.h"

#include <string.h>

#define WORD(i, signature) (sizeof(signature) > (i) + 1 ? a##i : 0)
#define FIRST_WORDS(s) WORD(0, s), WORD(1, s), WORD(2, s), WORD(3, s), WORD(4, s)
#define ENTRY(entry, name, shape, s, is_profiling)                                                 \
    int entry(WORD_PARAMETERS)                                                                     \
    {                                                                                              \
        struct registers here = registers_here(), stored;                                          \
        here.fp = (uintptr_t)__builtin_frame_address(0);                                           \
        struct arrival arrival = {FUNCTION_##name, is_profiling, __builtin_return_address(0),      \
                                  .here = &stored};                                                \
        struct mpi_shortcut *shortcut = (shape) == SHAPE_POLL ? poll_shortcut(arrival) : NULL;     \
        bool counts = shape_communicates(shape) && !((is_profiling) && is_in_call);                \
        if (counts && shortcut && mpi_shortcut_count(shortcut, here, arrival_key(arrival)))        \
            arrival.repeat = shortcut->counted;                                                    \
        else if (stored = here, counts)                                                            \
            arrival.repeat = hpcrun_mpi_call_again(&stored, arrival_key(arrival), shortcut);       \
        int result;                                                                                \
        if (shortcut && arrival.repeat.site &&                                                     \
            poll_again(arrival, s, (mpi_word[]){FIRST_WORDS(s)}, &result))                         \
            return result;                                                                         \
        mpi_word words[] = {FIRST_WORDS(s), WORD(5, s),  WORD(6, s),  WORD(7, s), WORD(8, s),      \
                            WORD(9, s),     WORD(10, s), WORD(11, s), WORD(12, s)};                \
        return intercept(arrival, words);                                                          \
    }

#define LINKAGE_MPI_3 EXPORT
#define LINKAGE_MPI_4 static
#define DEFINE(name, shape, signature, version, has_large_counts)                                  \
    LINKAGE_##version mpi_function MPI_##name;                                                     \
    ENTRY(MPI_##name, name, SHAPE_##shape, signature, false)                                       \
    static ENTRY(PMPI_##name, name, SHAPE_##shape, signature, true)
EACH_FUNCTION(DEFINE)

#define ROW(name, shape, signature, version, has_large_counts)                                     \
    {"PMPI_" #name, signature, SHAPE_##shape, has_large_counts},
const struct function_row function_rows[FUNCTION_COUNT] = {EACH_FUNCTION(ROW)};

#define UNEXPORTED_MPI_3(entry) NULL
#define UNEXPORTED_MPI_4(entry) entry
#define REDIRECTED(name, shape, signature, version, has_large_counts)                              \
    {UNEXPORTED_##version(MPI_##name), PMPI_##name},
static mpi_function *const redirected[FUNCTION_COUNT][2] = {EACH_FUNCTION(REDIRECTED)};

static void *choose_entry(const char *name, bool is_binding)
{
    bool is_profiling = is_binding && *name == 'P';
    name += is_profiling;
    if (*name != 'M' || strncmp(name, "MPI_", 4) != 0)
        return NULL;
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        if (strcmp(name, function_rows[id].profiling_name + 1) == 0)
            return redirected[id][is_profiling];
    return NULL;
}

__attribute__((constructor)) static void redirect_imports(void)
{
    hpcrun_mpi_redirect(choose_entry);
}
