#include "hpcrun/launcher/pipe.h"

#include "libcommon/base/io/process_status.h"
#include "libcommon/primitives/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

enum { CHECK_EVERY_MS = 20 };

static _Noreturn void hold_stdout(pid_t program)
{
    setsid();
    descriptors_close_all_but(STDOUT_FILENO);
    // Before Linux 5.3 there is no such descriptor, and poll only sleeps.
    struct pollfd end = {.fd = syscall(SYS_pidfd_open, program, 0), .events = POLLIN};
    while (poll(&end, 1, end.fd >= 0 ? -1 : CHECK_EVERY_MS) != 1 &&
           process_status_read(program, &(struct process_status){0}))
        ;
    _exit(EXIT_SUCCESS);
}

// The holder is a grandchild, so that the program's wait never sees it.
static bool start_holder(void)
{
    pid_t program = getpid(), child = fork();
    if (child == 0) {
        pid_t holder = fork();
        if (holder == 0)
            hold_stdout(program);
        _exit(holder < 0 ? errno : 0);
    }
    int status = 0; // It stays so if SIGCHLD is ignored.
    if (child < 0 || (waitpid(child, &status, 0) < 0 && errno != ECHILD))
        return false;
    errno = WEXITSTATUS(status);
    return status == 0;
}

bool pipe_hand_over(const char *directory, struct error *err)
{
    if (strchr(directory, '\n'))
        return error_set(err, "--pipe cannot pass on a directory with a line break in its name");
    if (!start_holder())
        return error_from_errno(err, "cannot start the process that holds the pipe");
    if (dprintf(STDOUT_FILENO, "%s\n", directory) < 0)
        return error_from_errno(err, "cannot write to stdout");
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        close(STDOUT_FILENO);
    return true;
}
