// A program whose threads have all left by the exit system call has ended. A thread of ours would
// keep its process alive for ever.
// Signal-safe.
#pragma once

#include <stdbool.h>

// Whether the caller, which is not the main thread, is the only one left. If so, `*status` is what
// the main thread ended with. Opens a file.
bool is_last_thread(int *status);

// For a child that shares the memory of `parent`: whether that has ended, or runs another program.
bool has_outlived(int parent);
