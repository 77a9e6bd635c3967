// What the chosen streams' devices did: for how long, in which kernels, and in whose copies.
// All of it is about the whole run, so it is empty for a time window.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// One process's use of one device.
struct device_use {
    uint32_t profile; // its first stream
    char *name;       // the same for all processes of a host that share the device
    double busy_seconds, operations;
};

// An array of struct device_use. Only our own databases say this.
GArray *device_uses_of(const struct summary *summary, struct error *err);

// A new list of entries (summary_entry) with `count`, the costliest first; NULL if the database
// cannot be read. Kernels are listed by name. Copies are listed by line and direction, and also
// have `bytes`, `direction`, and the `context` where the line costs most.
json_t *gpu_kernels_list(const struct summary *summary, struct error *err);
json_t *gpu_copies_list(const struct summary *summary, struct error *err);

// A metric's sum over the chosen profiles; 0 if the database lacks it.
double gpu_total(const struct summary *summary, const char *metric);
