// hpcrun's command line, over the HPCRUN_* variables that stand for its flags.
#pragma once

#include "hpcrun/launcher/events/events.h"

struct options {
    struct event_options events;
    const char *output;      // NULL for the default directory
    const char *local_ranks; // as in CHOSEN_RANKS_VARIABLE
    double process_share;
    bool list_events, pipe, delay_sampling, retain_recursion, merge_threads;
    char storage; // SWITCH_MAPPED, SWITCH_WRITE_BEHIND, or 0 to go by the file system
    char **command;
};

enum { OPTIONS_PARSED = -1 };

// OPTIONS_PARSED, or the status to exit with after help or a usage error, which it has printed.
// What it allocates is for the launcher's short life.
int options_parse(int argc, char **argv, struct options *options);
