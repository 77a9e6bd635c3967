// Memory that the kernel has just found readable can be unmapped by another thread before the load.
// This is the last resort for that instant, and no substitute for asking: a handler of SIGSEGV that
// hpcrun does not know of would take the fault for the program's.
// Signal-safe.
#pragma once

#include <signal.h>
#include <stdbool.h>

// Calls `read`, which must take no lock. False if a fault has ended it.
bool guarded_read(void (*read)(void *), void *argument);

// For the start of a signal's handler. Does not return from a fault of such a read.
void guarded_read_recover(int number, const siginfo_t *info);
