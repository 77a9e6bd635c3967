// Libraries name their code for themselves. Reports use the names that programs call it by.
#pragma once

#include <stdbool.h>

// By its base name.
bool module_is_glibc(const char *module);

// For a function of the module with that base name, which may be NULL: "log" for libm's
// "__ieee754_log_fma", or "MPI_Send" for "PMPI_Send". NULL if it has no other. Free with g_free.
char *public_name(const char *name, const char *module);
