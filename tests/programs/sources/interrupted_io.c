// Usage: interrupted_io returns|jumps
// Writes without pause while an alarm's handler writes a byte 200 times, and returns or jumps away.
// Then it writes 1000 bytes more.
#include "known.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { ALARMS = 200 };

static sigjmp_buf start;
static volatile sig_atomic_t alarms;
static int sink, jumps;

KEPT static void on_alarm(int number)
{
    (void)number;
    if (alarms == ALARMS)
        return;
    alarms += (int)write(sink, "", 1);
    if (jumps)
        siglongjmp(start, 1);
}

KEPT static void afterwards(void)
{
    static const char bytes[1000];
    CHECK(write(sink, bytes, sizeof bytes) > 0);
}

int main(int argc, char **argv)
{
    jumps = argc > 1 && strcmp(argv[1], "jumps") == 0;
    sink = open("/dev/null", O_WRONLY);
    struct sigaction action = {.sa_handler = on_alarm};
    sigaction(SIGALRM, &action, NULL);
    CHECK(sigaction(SIGALRM, NULL, &action) == 0 && !(action.sa_flags & SA_SIGINFO));
    if (sigsetjmp(start, 1) == 0)
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    while (alarms < ALARMS)
        CHECK(write(sink, "", 1) == 1);
    afterwards();
    return 0;
}
