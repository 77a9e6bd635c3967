// What each parallel launcher tells its tasks through the environment. No MPI is involved.
// This also runs in the measured process, so it uses neither malloc nor GLib.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LAUNCH_NAME_PARTS = 3 };

// The strings are names of variables, or NULL.
struct parallel_launcher {
    const char *rank, *local_rank, *size;
    const char *needs, *unless; // the rank counts only with the one, and without the other
    const char *launch[LAUNCH_NAME_PARTS]; // together they tell one launch from another
    bool also_from_slurm; // Slurm sets these variables, also for an interactive shell
    bool may_hide_size;   // then only MPI can tell how many ranks there are
};

// Like getenv, which the measured program may have replaced.
typedef const char *variable_fn(const char *name);

// The launcher that started this process as a rank, or NULL.
const struct parallel_launcher *launchers_find(variable_fn *value_of);
// The number in a variable, or -1 if it holds none. `name` may be NULL.
int32_t launchers_number(variable_fn *value_of, const char *name);
// Whether a program's base name is that of a launcher, or of one of its daemons.
bool launchers_is_helper(const char *program);
