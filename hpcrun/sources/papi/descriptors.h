// The descriptors that PAPI holds for us. They lie far above the program's, which cannot close
// them.
#pragma once

#include "hpcrun/core/interpose.h"

#include <stdbool.h>

// Set round our own calls of PAPI, to tell them from the program's.
extern THREAD_LOCAL bool papi_is_called_by_us;

// True once the program has replaced one. PAPI must then be left alone: it would use that file.
bool papi_descriptors_are_lost(void);

// In a forked child, where they would count for the parent.
void papi_descriptors_close(void);
