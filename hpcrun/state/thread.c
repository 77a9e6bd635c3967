// Signal-safe.
#include "hpcrun/state/thread.h"

#include "libcommon/primitives/signal_safe.h"

THREAD_LOCAL struct thread *current_thread;
extern THREAD_LOCAL struct thread *hpcrun_current_thread __attribute__((alias("current_thread")));
THREAD_LOCAL bool is_starting_process;
struct thread *_Atomic newest_thread;
atomic_uint live_thread_count;

bool thread_is_inside(void)
{
    return is_starting_process || (current_thread && current_thread->inside);
}
