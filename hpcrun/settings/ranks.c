#include "hpcrun/settings/ranks.h"

#include "hpcrun/settings/variables.h"

#include <stdbool.h>
#include <unistd.h>

// Open MPI's, if the program is linked with it: 0 until MPI_Init.
extern volatile int32_t ompi_mpi_state __attribute__((weak, visibility("default")));

_Static_assert(NO_RANK == -1, "launchers_number gives -1 for no number");

static const char *value_of(const char *name)
{
    return variable_find(environ, name);
}

struct ranks ranks_find(const char *program)
{
    struct ranks ranks = {.rank = NO_RANK, .local_rank = NO_RANK};
    if (launchers_is_helper(program))
        return ranks;
    if ((ranks.launcher = launchers_find(value_of))) {
        ranks.rank = launchers_number(value_of, ranks.launcher->rank);
        ranks.local_rank = launchers_number(value_of, ranks.launcher->local_rank);
    }
    if (ranks.local_rank == NO_RANK)
        ranks.local_rank = launchers_number(value_of, "HPCRUN_LOCAL_RANK");
    return ranks;
}

int32_t ranks_find_at_exit(const char *program)
{
    // Version 4 removes its rank's variable in MPI_Finalize, but not this one. Version 5 sets none.
    bool has_started_mpi = value_of("OMPI_MCA_orte_launch") || (&ompi_mpi_state && ompi_mpi_state);
    if (has_started_mpi && !launchers_is_helper(program))
        return 0;
    return ranks_find(program).rank;
}
