// What the launcher asked for. Fixed from process_start on.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/recording/storage/storage.h"

#include <sys/types.h>

struct settings {
    const char *directory; // of the measurements; absolute
    const char *shown_directory;
    const char *libraries;                  // the folder of libhpcrun.so: PREFIX/lib/hpclite
    const char *run;                        // the same in all processes of one launch
    const char *preloads, *passed_preloads; // our part of LD_PRELOAD
    const char *chosen_ranks;
    char **variables; // all of ours, as NAME=VALUE, ended by NULL
    uint64_t process_share;
    int64_t start_ns; // of this program, since 1970; a forked child has its parent's
    pid_t first_pid;
    enum storage_mode storage;
    bool trace;            // -t
    bool retain_recursion; // -r
    bool merge_threads;    // -m
    bool delay_sampling;   // -ds
    bool quiet;            // -q
    struct event_list events;
};
extern struct settings settings;

// From the environment, of which it keeps a copy. False if that is not one that hpcrun has made.
bool settings_read(void);
