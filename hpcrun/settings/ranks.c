#include "hpcrun/settings/ranks.h"

#include "hpcrun/settings/variables.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Open MPI's, if the program is linked with it: 0 until MPI_Init.
extern volatile int32_t ompi_mpi_state __attribute__((weak, visibility("default")));

// Innermost first: Slurm starts the daemons of the others, whose ranks inherit its variables.
static const struct parallel_launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE",
     .launch = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                "OMPI_MCA_orte_precondition_transports"}},
    {"PMI_RANK", "MPI_LOCALRANKID", "PMI_SIZE", .needs = "MPI_LOCALRANKID",
     .launch = {"I_MPI_HYDRA_UUID"}},
    {"PALS_RANKID", "PALS_LOCAL_RANKID", .launch = {"PALS_APID"}},
    {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE", .launch = {"FLUX_JOB_ID"}},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_SIZE",
     .launch = {"PMIX_NAMESPACE"}},
    // An interactive shell has a SLURM_PROCID too, but is no rank.
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS", .needs = "SLURM_STEP_ID",
     .unless = "SLURM_PTY_PORT", .launch = {"SLURM_STEP_ID", "SLURM_RESTART_COUNT"}},
    {"PMI_RANK", "PMI_LOCAL_RANK", "PMI_SIZE", .launch = {"PMI_JOBID"}},
    {"PMIX_RANK", .launch = {"PMIX_NAMESPACE"}},
    // Nor is a batch script, which has a list of nodes but no step.
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_NTASKS", .unless = "SLURM_NODELIST",
     .launch = {"SLURM_STEPID"}},
};

static const char *const helpers[] = {
    "mpirun",      "mpiexec",         "orterun",
    "orted",       "prterun",         "prted",
    "prte",        "hydra_pmi_proxy", "hydra_bstrap_proxy",
    "srun",        "slurmstepd",      "palsd",
    "aprun",       "jsrun",           "flux",
    "flux-broker", "flux-shell",
};

static const char *value_of(const char *name)
{
    return name ? variable_find(environ, name) : NULL;
}

static int32_t rank_in(const char *name)
{
    const char *value = value_of(name);
    if (!value)
        return NO_RANK;
    char *end;
    long rank = strtol(value, &end, 10);
    return rank >= 0 && rank <= INT32_MAX && end != value && !*end ? rank : NO_RANK;
}

// Also with a suffix, as in mpiexec.hydra.
static bool is_helper(const char *program)
{
    size_t length = strcspn(program, ".");
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
        if (strncmp(program, helpers[i], length) == 0 && !helpers[i][length])
            return true;
    return false;
}

struct ranks ranks_find(const char *program)
{
    struct ranks ranks = {.rank = NO_RANK, .local_rank = NO_RANK};
    if (is_helper(program))
        return ranks;
    for (size_t i = 0; !ranks.launcher && i < sizeof launchers / sizeof *launchers; i++) {
        const struct parallel_launcher *launcher = &launchers[i];
        int32_t rank = rank_in(launcher->rank);
        if (rank != NO_RANK && (!launcher->needs || value_of(launcher->needs)) &&
            !value_of(launcher->unless))
            ranks = (struct ranks){launcher, rank, rank_in(launcher->local_rank)};
    }
    if (ranks.local_rank == NO_RANK)
        ranks.local_rank = rank_in("HPCRUN_LOCAL_RANK");
    return ranks;
}

int32_t ranks_find_at_exit(const char *program)
{
    // Version 4 removes its rank's variable in MPI_Finalize, but not this one. Version 5 sets none.
    bool has_started_mpi = value_of("OMPI_MCA_orte_launch") || (&ompi_mpi_state && ompi_mpi_state);
    if (has_started_mpi && !is_helper(program))
        return 0;
    return ranks_find(program).rank;
}
