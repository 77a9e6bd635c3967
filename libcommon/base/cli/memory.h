// What a tool does when memory fails it.
#pragma once

// Call first in main. Running out, or reading a mapped file that was cut short or that a network
// file system has lost, then ends the tool with a message and status 1, not with a core.
void memory_guard(void);
// Ends the process in the same way, for memory that does not come from GLib.
_Noreturn void memory_exhausted(const char *detail);
