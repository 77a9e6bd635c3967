// The measured process: its settings, and the start and the end of measuring it.
#pragma once

#include "hpcrun/events/event_list.h"
#include "libcommon/guest/outcomes.h"

#include <stdatomic.h>

// Fixed from process_start on.
struct settings {
    const char *directory; // of the measurements; absolute
    const char *libraries; // the folder of libhpcrun.so: PREFIX/lib/hpclite
    const char *run;       // the same in all processes of one launch
    bool trace;            // -t
    bool retain_recursion; // -r
    bool merge_threads;    // -m
    bool quiet;            // -q
    struct event_list events;
};
extern struct settings settings;

// Each bit is a reason to take no samples now.
enum hold { HOLD_UNMEASURED = 1, HOLD_PAUSED = 2, HOLD_STOPPED = 4 };
extern atomic_uint process_holds;

// Starts measuring, on the first call. That is normally before any other library's constructor; a
// wrapper that may come earlier still can call it, if malloc and dlopen are allowed there.
void process_start(void);

// False before the start, in a process that is left out, and in the child of vfork or of a raw
// clone, whose state is its parent's. Signal-safe; one system call.
bool process_is_measured(void);

// Records how the process is ending and saves everything. Signal-safe.
void process_end(enum process_end end, int status);

// Gives up measuring and leaves the program running. The first reason is printed and recorded,
// with what `error` means unless that is 0. Signal-safe.
void process_stop_measuring(const char *reason, int error);

// Prints "hpcrun: " and the strings as one line, unless the program has replaced its stderr with
// something else. Signal-safe.
#define PROCESS_SAY(...) process_say((const char *const[]){__VA_ARGS__, NULL})
void process_say(const char *const *parts);
