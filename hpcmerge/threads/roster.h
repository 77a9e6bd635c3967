// The order of the processes and profiles in the database: by rank, then by start, then by thread.
#pragma once

#include "hpcmerge/survey/survey.h"
#include "libcommon/formats/database/run.h"

struct roster {
    GArray *processes; // of struct surveyed_process; HPCToolkit's files of one process are joined
    GArray *launches;  // of struct run_launch, by start
    uint32_t *process_of; // by surveyed process: its index in `processes`
    uint32_t *order;      // the surveyed profiles, in their final order
};

struct roster roster_of(const struct survey *survey);
void roster_clear(struct roster *roster);

static inline const struct surveyed_process *roster_process(const struct roster *roster,
                                                            uint32_t index)
{
    return &g_array_index(roster->processes, struct surveyed_process, index);
}
