// Signal-safe.
#pragma once

#include <stdbool.h>
#include <string.h>

// Whether a binary's base name is that of Python's interpreter: python, python3.12, libpython3.so.
static inline bool is_named_as_python(const char *name)
{
    name += strncmp(name, "lib", strlen("lib")) == 0 ? strlen("lib") : 0;
    return strcmp(name, "python") == 0 || strncmp(name, "python3", strlen("python3")) == 0;
}
