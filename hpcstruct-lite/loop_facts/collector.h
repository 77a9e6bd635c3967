// Gathers the facts and the code of one binary's sampled loops. Any thread may add to it, and the
// result does not depend on their order.
#pragma once

#include "hpcstruct-lite/flow/body.h"

#include <stdio.h>

// `sampled` holds the addresses (uint64_t, ascending) at which samples were taken, and those of
// their direct callers. It must outlive the result.
struct loop_collector *loop_collector_new(const struct binary *binary, const GArray *sampled);
void loop_collector_free(struct loop_collector *collector);
DEFINE_OWNER(loop_collector, loop_collector_free)

// `elf_addrs` has, by loop, the address by which the structure knows it.
void loop_collector_add(struct loop_collector *collector, const struct body *body,
                        uint64_t function, const uint64_t *elf_addrs);

bool loop_collector_is_empty(const struct loop_collector *collector);
// Writes a loop file. Errors are left in the stream.
void loop_collector_write(struct loop_collector *collector, FILE *stream);
