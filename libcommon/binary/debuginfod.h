// Fetches debug files and sources from the servers in DEBUGINFOD_URLS. Without that variable
// nothing is asked, and libdebuginfod is not even loaded. Any thread may call these.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEBUGINFOD_VARIABLE "DEBUGINFOD_URLS"

// The path in libdebuginfod's cache of the debug file with that build id, or of its source file at
// the absolute path `source` unless that is NULL. NULL if it cannot be had. `shown` names it in
// messages. The result lives as long as the process.
const char *debuginfod_fetch(const uint8_t *id, size_t id_size, const char *source,
                             const char *shown);

// Whether a server has failed, so that asking again later could bring more. This process does not.
bool debuginfod_has_failed(void);
