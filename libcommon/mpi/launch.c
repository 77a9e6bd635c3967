#include "libcommon/mpi/launch.h"

#include "libcommon/mpi/launchers.h"

#include <stdlib.h>
#include <string.h>

#define CLAIMED_VARIABLE "HPCLITE_LAUNCH_CLAIMED"

static const char *value_of(const char *name)
{
    return getenv(name);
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
                           .is_srun_without_pmix =
                               strcmp(launcher->rank, "SLURM_PROCID") == 0 && !getenv("PMIX_RANK")};
}

void launch_claim(void)
{
    setenv(CLAIMED_VARIABLE, "1", 1);
}
