// Signal-safe.
#pragma once

// Closes all of the calling thread's descriptors but `kept`, which may be -1.
void descriptors_close_all_but(int kept);

// Runs `work` in a passing thread that has a table of descriptors to itself, and waits for it. So
// what it opens takes no number from the program, and no other thread can close it. It has the
// caller's thread-local storage, every signal blocked, and only a few KiB of stack. Where no thread
// can be made, the caller runs it.
void descriptors_run_apart(void (*work)(void *), void *argument);
