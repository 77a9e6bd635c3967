#include "libcommon/base/cli/sibling.h"

#include "libcommon/base/cli/installation.h"
#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/progress.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

static cpu_set_t cpus_at_start;

static void note_cpus(void)
{
    sched_getaffinity(0, sizeof cpus_at_start, &cpus_at_start);
}

// This runs before OpenMP's constructor, which under OMP_PROC_BIND confines us to one CPU.
__attribute__((used, section(".preinit_array"))) static void (*before_libraries)(void) = note_cpus;

static int spawn_on_all_cpus(pid_t *child, char **argv, const posix_spawn_file_actions_t *actions)
{
    cpu_set_t own = {0};
    sched_getaffinity(0, sizeof own, &own);
    sched_setaffinity(0, sizeof cpus_at_start, &cpus_at_start);
    g_auto(GStrv) environment = progress_hand_over();
    // By default an idle thread spins for milliseconds, which on shared cores delays the others.
    if (!g_getenv("OMP_WAIT_POLICY"))
        environment = g_environ_setenv(environment, "GOMP_SPINCOUNT", "10000", FALSE);
    int failure = posix_spawn(child, argv[0], actions, NULL, argv, environment);
    sched_setaffinity(0, sizeof own, &own);
    return failure;
}

static bool run(char **argv, int input_fd, int output_fd, struct error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    signal(SIGCHLD, SIG_DFL); // If it was inherited as ignored, the status would be lost.
    pid_t child;
    int failure = spawn_on_all_cpus(&child, argv, &actions);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return error_set(err, "cannot run %s: %s", argv[0], g_strerror(failure));

    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return error_from_errno(err, "cannot wait for %s", argv[0]);
    if (WIFSIGNALED(status))
        return error_set(err, "%s ended: %s", basename(argv[0]), g_strsignal(WTERMSIG(status)));
    return status == 0 || error_set(err, "%s failed", basename(argv[0]));
}

static char *read_output(int fd, struct error *err)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, &failure);
    if (!file) {
        error_set(err, "%s", failure->message);
        return NULL;
    }
    size_t size = g_mapped_file_get_length(file);
    return g_strndup(size ? g_mapped_file_get_contents(file) : "", size - !!size);
}

static bool holds_line_break(const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        if (strpbrk(paths->pdata[i], "\r\n"))
            return true;
    return false;
}

char *sibling_run(const char *tool, const char *const *options, const GPtrArray *paths,
                  struct error *err)
{
    char program[PATH_MAX];
    g_autofree char *relative = g_build_filename("bin", tool, NULL);
    if (!installation_find(relative, program, err))
        return NULL;
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, program);
    for (const char *const *option = options; *option; option++)
        g_ptr_array_add(argv, (char *)*option);
    if (holds_line_break(paths)) { // With operands, a tool leaves its stdin alone.
        g_ptr_array_add(argv, "--");
        for (guint i = 0; i < paths->len; i++)
            g_ptr_array_add(argv, paths->pdata[i]);
    }
    g_ptr_array_add(argv, NULL);

    // Files in memory, unlike pipes, cannot fill up and stall either side.
    AUTO_CLOSE int input_fd = memfd_create("paths", MFD_CLOEXEC);
    AUTO_CLOSE int output_fd = memfd_create("results", MFD_CLOEXEC);
    bool ready = input_fd >= 0 && output_fd >= 0;
    for (guint i = 0; ready && i < paths->len; i++)
        ready = dprintf(input_fd, "%s\n", (const char *)paths->pdata[i]) > 0;
    if (!ready || lseek(input_fd, 0, SEEK_SET) != 0) {
        error_from_errno(err, "cannot pass paths to %s", tool);
        return NULL;
    }
    bool succeeded = run((char **)argv->pdata, input_fd, output_fd, err);
    progress_take_back();
    return succeeded ? read_output(output_fd, err) : NULL;
}
