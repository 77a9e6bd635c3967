// Of several signals that reach a blocked thread together, the first decides whether its system
// call is restarted. A sample says that it is, and so would take the interruption away from a
// signal of the program's, such as the alarm that is to end a read.
// Signal-safe.
#pragma once

#include <signal.h>

// If `context` is about to block in a system call again, makes that call fail with EINTR instead.
// Where no sample has restarted it, that is as if the signal had come an instant later.
void restart_undo(ucontext_t *context);
