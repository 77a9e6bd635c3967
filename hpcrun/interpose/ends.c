// The ways to end that run no exit handlers.
// Signal-safe.
#include "hpcrun/core/interpose.h"
#include "hpcrun/core/process.h"

#include <stdlib.h>
#include <unistd.h>

#include "libcommon/guest/signal_safe.h"

EXPORT void _exit(int status)
{
    process_end(END_EXIT, status & 0xff);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status) __attribute__((alias("_exit"), nothrow, leaf));

EXPORT void quick_exit(int status)
{
    process_end(END_EXIT, status & 0xff);
    NEXT(quick_exit)(status);
    __builtin_unreachable();
}
