#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

// Makes the call that the program meant, by its PMPI_ name if `is_profiling`, and counts it.
int intercept(enum function_id function, bool is_profiling, mpi_word words[static PARAMETERS_MAX],
              const void *caller);
