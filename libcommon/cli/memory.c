#include "libcommon/cli/memory.h"

#include "libcommon/messages/message.h"

#include <glib.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// GLib's fatal errors are failures to allocate or to start a thread.
static void give_up(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
    (void)domain, (void)level, (void)unused;
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&leaving))
        pause();
    message_note("out of memory; raise the limit (ulimit -v), or use fewer threads (%s)", text);
    exit(EXIT_FAILURE);
}

void memory_guard(void)
{
    // Each thread's arena would reserve 64 MB of the limit, and use little of it.
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);
}
