// The resident memory of a run's processes.
#pragma once

#include "libcommon/formats/database/keyed_values.h"

#include <glib.h>

struct resident_point {
    double time_ns; // since the process's start
    double bytes;
};

// An array of points, in the order of time.
GArray *resident_series(const struct database *db, const struct keyed_values *keyed,
                        const struct process_facts *process);

// The processes that have a recorded peak, the largest first. `profiles`, unless NULL, keeps those
// with a chosen profile.
GPtrArray *resident_processes(const struct database *db, const bool *profiles);

// "rank 3" or "process 4711 (cc1)". Free with g_free.
char *process_name(const struct process_facts *process);
