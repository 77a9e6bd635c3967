// system and popen start their shell inside libc, with whatever `environ` then holds.
#include "hpcrun/interpose/child_environment.h"
#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct loan {
    char **own, **lent;
};

// What is lent is never freed, since another thread's getenv may be reading it.
static struct loan lend_environment(void)
{
    static THREAD_LOCAL struct arena arena;
    struct loan loan = {.own = environ};
    size_t size = child_environment_size(loan.own, PRELOADS_TAKEN);
    void *space = size ? arena_allocate(&arena, size) : NULL;
    if (space)
        environ = loan.lent = child_environment(loan.own, PRELOADS_TAKEN, space);
    return loan;
}

static void take_back(const struct loan *loan)
{
    if (loan->lent && environ == loan->lent)
        environ = loan->own;
}

EXPORT int system(const char *command)
{
    struct loan loan = lend_environment();
    int status = NEXT(system)(command);
    take_back(&loan);
    return status;
}

EXPORT FILE *popen(const char *command, const char *mode)
{
    struct loan loan = lend_environment();
    FILE *stream = NEXT(popen)(command, mode);
    take_back(&loan);
    return stream;
}
