#include "libcommon/mpi/launch.h"

#include "libcommon/mpi/launchers.h"

#include <stdlib.h>

#define CLAIMED_VARIABLE "HPCLITE_LAUNCH_CLAIMED"

static const char *value_of(const char *name)
{
    return getenv(name);
}

// Open MPI takes any process below a step of Slurm's for a task of srun, and aborts unless PMIx or
// Flux serves it. A PMIX_RANK under MPICH's mpiexec is that of its proxy.
static bool is_step_without_pmix(void)
{
    return getenv("SLURM_STEP_ID") && !getenv("FLUX_JOB_ID") &&
           (!getenv("PMIX_RANK") || getenv("MPI_LOCALRANKID"));
}

struct launch launch_detect(void)
{
    const struct parallel_launcher *launcher = launchers_find(value_of);
    if (!launcher || getenv(CLAIMED_VARIABLE))
        return (struct launch){0};
    int32_t size = launchers_number(value_of, launcher->size);
    if (size < 0 && !launcher->may_hide_size)
        return (struct launch){0};
    int32_t task = launchers_number(value_of, launcher->rank);
    return (struct launch){task, .has_peers = size > 1 || task > 0, .may_have_peers = size != 1,
                           .is_step_without_pmix = is_step_without_pmix()};
}

void launch_claim(void)
{
    setenv(CLAIMED_VARIABLE, "1", 1);
}
