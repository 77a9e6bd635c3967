#include "libcommon/mpi/launch.h"

#include <glib.h>
#include <stdlib.h>

#define CLAIMED_VARIABLE "HPCLITE_LAUNCH_CLAIMED"

// MPI's own launchers come first, since they run inside the batch systems' steps.
static const struct launcher {
    const char *task_count, *task;
    const char *interactive; // set when a user's shell is the only task that runs anything
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", NULL},
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK", NULL},
    {"PMI_SIZE", "PMI_RANK", "SLURM_PTY_PORT"},
    {"JSM_NAMESPACE_SIZE", "JSM_NAMESPACE_RANK", NULL},
    {"FLUX_JOB_SIZE", "FLUX_TASK_RANK", NULL},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_PTY_PORT"},
};

struct launch launch_detect(void)
{
    for (size_t i = 0; !getenv(CLAIMED_VARIABLE) && i < G_N_ELEMENTS(launchers); i++) {
        const struct launcher *launcher = &launchers[i];
        const char *task_count = getenv(launcher->task_count), *task = getenv(launcher->task);
        if (task_count && task && !(launcher->interactive && getenv(launcher->interactive)))
            return (struct launch){strtol(task, NULL, 10), strtol(task_count, NULL, 10)};
    }
    return (struct launch){.task = 0, .task_count = 1};
}

void launch_claim(void)
{
    setenv(CLAIMED_VARIABLE, "1", 1);
}
