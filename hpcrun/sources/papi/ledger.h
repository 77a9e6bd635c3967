// Divides what a shared component has counted between two readings: among the threads by the CPU
// time that each had, and within a thread among its samples by the CPU time before each. So a
// reading that comes late is only coarser, and no count is lost or charged twice.
#pragma once

#include "hpcrun/sources/papi/component.h"

// For the calling thread, which gets `state->account` if it has none. False if there is no room.
bool ledger_open_account(struct ledger *ledger, struct thread *thread,
                         struct component_state *state);
// The account still gets its part of the next division.
void ledger_close_account(struct account *account);

// In the account's thread. Signal-safe.
void ledger_note_sample(struct account *account, uint32_t node);

// `counts` were counted since the last division. False, with nothing done, if no thread has run.
// A thread's part since its last sample waits for its next one.
bool ledger_divide(struct ledger *ledger, const double counts[static EVENT_COUNT_MAX]);

// Charges those parts to the last samples, as no next ones may come.
void ledger_settle(struct ledger *ledger);
