// Follows the requests whose bytes are known later than their call: a receive learns its size when
// it completes, and a persistent request moves data at each start.
#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

enum { FEW_REQUESTS = 16 };

// After a call that has made a request to receive. False if too many are being followed.
bool request_expect(const struct mpi_call *call);
// After a call that has made a persistent request, which moves `message` at each start.
void request_repeat(const struct mpi_call *call, const struct mpi_message *message);
// Before MPI_Request_free.
void request_forget(const struct mpi_call *call);

// Each makes its call, and returns its result.
int requests_start(const struct mpi_call *call);
int requests_complete(const struct mpi_call *call);

// In place of requests_complete, after a call on a few requests that was given room for statuses.
// `handles` are those that it was given. No other thread may have called MPI meanwhile.
void requests_settle_late(const struct mpi_call *call, int result, const mpi_word *handles,
                          int count);
