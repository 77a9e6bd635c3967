// What hpcrun says from within the program. It writes only to the stderr that the program started
// with: a descriptor 2 that has been reopened may be a data file.
// Signal-safe.
#pragma once

#include <stdbool.h>

void messages_prepare(void);
// At the start of exit, whose handlers often close stderr.
void messages_keep_stderr(void);

// Prints "hpcrun: " and the strings as one line.
#define PROCESS_SAY(...) process_say((const char *const[]){__VA_ARGS__, NULL})
void process_say(const char *const *parts);

// Gives up measuring and leaves the program running. The first reason is printed and recorded,
// with what the errno value `error` means unless that is 0.
void process_stop_measuring(const char *reason, int error);
// The same for a thread that cannot print. Another does, with process_say_why_stopped.
void process_stop_measuring_silently(const char *reason, int error);
void process_say_why_stopped(void);

// The sample count, the share of partial paths and the next command.
void process_say_summary(void);
