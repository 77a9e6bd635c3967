// Looks at a program before it is executed.
// Signal-safe.
#pragma once

#include <limits.h>
#include <stdbool.h>

// The file that execvp would run for `name`. False if there is none.
bool program_find(const char *name, char path[static PATH_MAX]);

enum preloads {
    PRELOADS_TAKEN,
    PRELOADS_BEFORE_ASAN, // only with ASAN_ACCEPTS_PRELOADS among its ASAN_OPTIONS
    PRELOADS_PASSED_ON,   // with ONLY_FOR_GLIBC, since we do not get to look at its children
    PRELOADS_REFUSED,     // its loader would complain or fail, so it must not be given them
};

struct obstacle {
    const char *words; // why it cannot be measured, to follow its name; NULL if it can
    enum preloads preloads;
};

struct obstacle program_obstacle(const char *path);
