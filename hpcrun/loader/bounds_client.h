// The client of `hpcfnbounds -s`. Questions are rare, so each gets a server of its own, which the
// program can neither see nor disturb: it has no descriptor to close and no child to wait for.
#pragma once

#include "hpcrun/loader/bounds_reply.h"

#include <stdatomic.h>

// One question, which is put only once however many threads ask it. Starts zeroed.
struct bounds_request {
    atomic_int state;
    struct conversation *conversation;
    struct bounds_table answer; // never freed
};

// What the servers that have ended used. The kernel counts it among the process's children.
extern _Atomic int64_t bounds_servers_cpu_ns;

// Takes what the server needs from the environment, before the program can change it.
void bounds_client_start(void);

// Signal-safe. Starts the server the first time, and does not wait for it: the result is NULL until
// it has answered. The table is empty if the server refuses the file, dies or stays silent; after a
// silence no further server is started. `path` must last.
const struct bounds_table *bounds_ask(struct bounds_request *request, enum syserv_type query,
                                      const char *path);
// Signal-safe. The same, but it waits, unless another thread is doing so.
const struct bounds_table *bounds_await(struct bounds_request *request, enum syserv_type query,
                                        const char *path);

void bounds_request_after_fork(struct bounds_request *request);
