// Names and opens the measurement file of this process.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Once for each program: notes its name, its command and its host.
void measurement_file_prepare(const char *program);

// On failure measuring stops. Signal-safe.
bool measurement_file_open(int32_t rank);
