#include "hpcrun/launcher/launch_key.h"

#include "hpcrun/settings/ranks.h"
#include "hpcrun/settings/variables.h"
#include "libcommon/base/io/process_status.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ENVIRONMENT_SIZE = 256 * 1024 }; // what lies beyond is not searched

static const char *job_id(void)
{
    static const char *const names[] = {"LSB_JOBID",  "COBALT_JOBID", "PBS_JOBID_SHORT",
                                        "PBS_JOBID",  "SLURM_JOB_ID", "JOB_ID",
                                        "FLUX_JOB_ID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value && *value && !strchr(value, '/'))
            return value;
    }
    return NULL;
}

// MPICH's Hydra puts no name for a launch in the environment, but its proxies, our ancestors on
// each node, are all told the host and port of the same mpiexec.
static bool mix_hydra_port(uint64_t *hash)
{
    struct process_status status;
    for (pid_t pid = getppid(); process_status_read(pid, &status); pid = status.parent) {
        char words[4096];
        process_file_read(pid, "cmdline", words, sizeof words);
        for (const char *word = words; strstr(words, "hydra") && *word; word += strlen(word) + 1) {
            if (strcmp(word, "--control-port") == 0) {
                *hash = hash_string(*hash, word + strlen(word) + 1);
                return true;
            }
        }
    }
    return false;
}

static bool mix_launch_name(const struct parallel_launcher *launcher, uint64_t *hash)
{
    bool is_named = false;
    for (size_t i = 0; i < LAUNCH_NAME_PARTS && launcher->launch[i]; i++) {
        const char *part = getenv(launcher->launch[i]);
        *hash = hash_string(*hash, part ? part : "");
        is_named |= part != NULL;
    }
    return is_named || mix_hydra_port(hash);
}

// A script that is itself the rank may run hpcrun more than once.
static bool is_started_by_rank(const struct parallel_launcher *launcher)
{
    static char variables[ENVIRONMENT_SIZE];
    process_file_read(getppid(), "environ", variables, sizeof variables);
    for (char *variable = variables; *variable; variable += strlen(variable) + 1)
        if (variable_find((char *[]){variable, NULL}, launcher->rank))
            return true;
    return false;
}

static uint64_t unique_hash(void)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    return hash_mix(hash_mix(hash_string(0, host), getpid()), clock_read_ns(CLOCK_REALTIME));
}

struct launch_key launch_key_find(const char *program)
{
    struct launch_key key = {.job = job_id(), .counted_rank = NO_RANK};
    struct ranks ranks = ranks_find(program);
    const char *size = ranks.launcher && ranks.launcher->size ? getenv(ranks.launcher->size) : NULL;
    if (!ranks.launcher || (size && strcmp(size, "1") == 0)) {
        key.hash = unique_hash();
        return key;
    }
    key.hash = hash_string(hash_string(0, key.job ? key.job : ""), size ? size : "");
    bool is_named = mix_launch_name(ranks.launcher, &key.hash);
    key.counted_rank = ranks.rank;
    key.counted_as = is_named ? hash_string(key.hash, program) : key.hash;
    key.is_last_start = is_named && !is_started_by_rank(ranks.launcher);
    return key;
}
