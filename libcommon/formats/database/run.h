// A database's run.json: what is known about the run that version 4 cannot hold.
// A database need not have one, and the .db files win where they disagree.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/error.h"
#include "libcommon/recording/layout/facts.h"

#include <glib.h>

struct run_metric {
    const char *name; // not escaped
    struct metric_facts facts;
};

// The processes that share one process_facts.run.
struct run_launch {
    const char *run;
    const char *command; // of its main process
    int64_t start_ns, end_ns;
    uint32_t process_count;
};

struct run_profile {
    uint32_t process;          // an index
    struct thread_facts facts; // `number` counts within the process, the tuple's THREAD in the rank
};

struct run_creation {
    uint32_t profile; // the number of the profile whose threads were created
    struct creation_facts facts;
};

// Entry i of `profiles` is profile number i + 1. `processes` are in the order of their profiles,
// `creations` ascend by profile, and `launches` by start. No string is NULL.
struct run {
    const char **warnings; // what hpcmerge warned of: missing binaries, damaged files
    struct run_launch *launches;
    struct run_metric *metrics;
    struct process_facts *processes;
    struct run_profile *profiles;
    struct run_creation *creations;
    size_t warning_count, launch_count, metric_count, process_count, profile_count, creation_count;
    GStringChunk *strings;
};

// Reads `database`/run.json. Without that file every count is 0. Indices and profile numbers are in
// range of the arrays here; the caller checks profile_count and context ids against the .db files.
struct run *run_load(const char *database, struct error *err);
struct run *run_parse(const char *text, size_t size, struct error *err);
// Frees the arrays and `strings`. Accepts NULL.
void run_free(struct run *run);
DEFINE_OWNER(run, run_free)

bool run_write(const struct run *run, const char *database, struct error *err);
