// What libhpclite_mpi.so offers to ranks.c. No MPI type crosses it, so one build of the tools works
// with a plug-in for any MPI.
#pragma once

#include "libcommon/mpi/ranks.h"

struct transport {
    bool needs_pmix; // under srun; without it, `start` would end the process
    // False if this MPI allows no threads. `finish` is due either way.
    bool (*start)(int *self, int *count);
    void (*finish)(void);
    void (*abort)(int status);
    void (*post)(int to, GBytes *message);
    void (*flush)(void);
    GBytes *(*receive)(int from);
    void (*broadcast)(void *bytes, size_t size, int root);
    void (*reduce)(uint64_t *values, size_t count, enum ranks_operation operation);
    // Leaves rank 0's values undefined.
    void (*sum_below)(uint64_t *values, size_t count);
};

extern const struct transport hpclite_transport;

// Loads the plug-in and its MPI, which stay until the process ends.
const struct transport *transport_load(struct error *err);
