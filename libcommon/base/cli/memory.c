#include "libcommon/base/cli/memory.h"

#include "libcommon/messages/message.h"

#include <glib.h>
#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Other threads are likely to meet the same trouble.
static void let_one_thread_pass(void)
{
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&leaving))
        pause();
}

void memory_exhausted(const char *detail)
{
    let_one_thread_pass();
    message_note("out of memory; raise the limit (ulimit -v), or use fewer threads (%s)", detail);
    exit(EXIT_FAILURE);
}

// GLib's fatal errors are failures to allocate or to start a thread.
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
    (void)domain, (void)level, (void)unused;
    memory_exhausted(text);
}

// The fault is at a read of the file, so never within malloc or stdio's own data.
static void on_bus_error(int signo, siginfo_t *info, void *unused)
{
    (void)unused;
    let_one_thread_pass();
    FILE *maps = info->si_code == BUS_ADRERR ? fopen("/proc/self/maps", "re") : NULL;
    for (char line[PATH_MAX], *rest; maps && fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoumax(line, &rest, 16), end = strtoumax(rest + 1, NULL, 16);
        if ((uintptr_t)info->si_addr - start < end - start && strchr(line, '/')) {
            message_note("%s was cut short or became unreadable while it was in use; try again",
                         g_strchomp(strchr(line, '/')));
            exit(EXIT_FAILURE);
        }
    }
    signal(signo, SIG_DFL);
    raise(signo);
}

void memory_guard(void)
{
    // Each thread's arena would reserve 64 MB of the limit, and use little of it.
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}
