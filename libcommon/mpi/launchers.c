#include "libcommon/mpi/launchers.h"

#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SLURM_INTERACTIVE_STEP "4294967290"

enum { PEEK_SIZE = 128 };

// Innermost first: Slurm starts the daemons of the others, whose ranks inherit its variables.
static const struct parallel_launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE",
     .launch = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                "OMPI_MCA_orte_precondition_transports"}},
    {"PMI_RANK", "MPI_LOCALRANKID", "PMI_SIZE", .needs = "MPI_LOCALRANKID",
     .launch = {"I_MPI_HYDRA_UUID"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_SIZE",
     .launch = {"MPIRUN_ID"}},
    // Slurm and Flux on a Cray imitate PALS, but without the local rank.
    {"PALS_RANKID", "PALS_LOCAL_RANKID", "PMI_SIZE", .needs = "PALS_LOCAL_RANKID",
     .launch = {"PALS_APID"}, .may_hide_size = true},
    {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE", .launch = {"FLUX_JOB_ID"}},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_SIZE",
     .launch = {"PMIX_NAMESPACE"}},
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS", .needs = "SLURM_STEP_ID",
     .launch = {"SLURM_STEP_ID", "SLURM_RESTART_COUNT"}, .also_from_slurm = true},
    {"PALS_RANKID", .size = "PMI_SIZE", .launch = {"PALS_APID"}, .also_from_slurm = true,
     .may_hide_size = true},
    {"PMI_RANK", "PMI_LOCAL_RANK", "PMI_SIZE", .launch = {"PMI_JOBID"}, .also_from_slurm = true},
    {"PMIX_RANK", .launch = {"PMIX_NAMESPACE"}, .also_from_slurm = true, .may_hide_size = true},
    // A batch script is no rank. It has a list of nodes, but no step.
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS", .unless = "SLURM_NODELIST",
     .launch = {"SLURM_STEPID"}, .also_from_slurm = true},
};

static const char *const helpers[] = {
    "mpirun",      "mpiexec",         "orterun",
    "orted",       "prterun",         "prted",
    "prte",        "hydra_pmi_proxy", "hydra_bstrap_proxy",
    "srun",        "slurmstepd",      "palsd",
    "aprun",       "jsrun",           "flux",
    "flux-broker", "flux-shell",
};

// Also with a suffix, as in mpiexec.hydra.
bool launchers_is_helper(const char *program)
{
    size_t length = strcspn(program, ".");
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
        if (strncmp(program, helpers[i], length) == 0 && !helpers[i][length])
            return true;
    return false;
}

int32_t launchers_number(variable_fn *value_of, const char *name)
{
    const char *value = name ? value_of(name) : NULL;
    if (!value)
        return -1;
    char *end;
    long number = strtol(value, &end, 10);
    return number >= 0 && number <= INT32_MAX && end != value && !*end ? number : -1;
}

static bool has_terminal(void)
{
    int fd = RAW_SYSCALL(openat, AT_FDCWD, "/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return fd >= 0 && RAW_SYSCALL(close, fd) == 0;
}

// Whether the command was typed in the shell of salloc or of `srun --pty`. The tasks of an srun
// that is typed there inherit SLURM_PTY_PORT, but they have a step of their own and no terminal.
static bool is_typed_in_slurm_shell(variable_fn *value_of)
{
    const char *step = value_of("SLURM_STEP_ID");
    if (step && strcmp(step, SLURM_INTERACTIVE_STEP) == 0)
        return true;
    return value_of("SLURM_PTY_PORT") && launchers_number(value_of, "SLURM_PROCID") == 0 &&
           launchers_number(value_of, "SLURM_TASK_PID") != getpid() && (!step || has_terminal());
}

// The start of /proc/PID/NAME, or "".
static const char *read_process_file(uint64_t pid, const char *name, char bytes[static PEEK_SIZE])
{
    struct text path = text_over(bytes, PEEK_SIZE);
    TEXT_ADD(&path, "/proc/");
    text_add_number(&path, pid, 10, 1);
    TEXT_ADD(&path, "/", name);
    int fd = RAW_SYSCALL(openat, AT_FDCWD, bytes, O_RDONLY | O_CLOEXEC);
    memset(bytes, 0, PEEK_SIZE);
    if (fd >= 0) {
        RAW_SYSCALL(read, fd, bytes, PEEK_SIZE - 1);
        RAW_SYSCALL(close, fd);
    }
    return bytes;
}

// sbatch hands on the variables of the step that it was called in. Only the title of the daemon
// above the job's script, "slurmstepd: [JOB.batch]", tells that they are stale.
static bool is_batch_script_from_step(variable_fn *value_of)
{
    int32_t task = launchers_number(value_of, "SLURM_TASK_PID");
    if (task < 0 || !value_of("SLURM_STEP_ID") || launchers_number(value_of, "SLURM_PROCID") != 0)
        return false;
    char bytes[PEEK_SIZE];
    const char *parent = strrchr(read_process_file(task, "stat", bytes), ')');
    if (!parent)
        return false;
    parent += strlen(") S ");
    return strstr(read_process_file(text_read_number(&parent, 10), "cmdline", bytes), ".batch]");
}

const struct parallel_launcher *launchers_find(variable_fn *value_of)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const struct parallel_launcher *launcher = &launchers[i];
        if (launchers_number(value_of, launcher->rank) >= 0 &&
            (!launcher->needs || value_of(launcher->needs)) &&
            !(launcher->unless && value_of(launcher->unless)) &&
            !(launcher->also_from_slurm &&
              (is_typed_in_slurm_shell(value_of) || is_batch_script_from_step(value_of))))
            return launcher;
    }
    return NULL;
}
