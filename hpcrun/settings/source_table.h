// The sources of events. A row stands for the folder hpcrun/sources/NAME, which defines
// NAME_descriptor for the launcher and NAME_source for the measured process.
#pragma once

// Metrics are added in this order. A later row has the first claim on an event's name, and its
// wrappers see a call first.
#define EACH_SOURCE(ROW)                                                                           \
    ROW(TIMER, timer)                                                                              \
    ROW(MPI, mpi)                                                                                  \
    ROW(IO, io)                                                                                    \
    ROW(LOCKS, locks)                                                                              \
    ROW(HEAP, heap)                                                                                \
    ROW(GPU, gpu)                                                                                  \
    ROW(PERF, perf)                                                                                \
    ROW(PAPI, papi)

#define SOURCE_ID(id, name) SOURCE_##id,
enum source_id { EACH_SOURCE(SOURCE_ID) SOURCE_COUNT };
#undef SOURCE_ID
