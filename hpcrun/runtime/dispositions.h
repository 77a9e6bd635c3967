// What the program has asked to happen at each signal, and what the kernel is told instead:
// - its handlers are entered through one of ours, so that a wait can tell who interrupted it;
// - a signal that would end it first records that end;
// - a claimed signal keeps the sample handler.
// Signal-safe.
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef void signal_handler(int number, siginfo_t *info, void *context);

void dispositions_start(void);
void dispositions_after_fork(void);

// sigaction, as the program sees it.
int dispositions_change(int number, const struct sigaction *action, struct sigaction *old);

// Whether the signal now goes to our handler that records the end.
bool dispositions_is_fatal(int number);

// Installs `handler` for good, on the signal stack and with every signal blocked.
void dispositions_take_over(int number, signal_handler *handler);
// From that handler: does what the program has asked for.
void dispositions_deliver_claimed(int number, siginfo_t *info, void *context);
