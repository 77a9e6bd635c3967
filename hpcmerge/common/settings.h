// What the command line asks of a merge.
#pragma once

#include "libcommon/mpi/ranks.h"

#include <glib.h>

struct settings {
    const char *output, *title;   // NULL for the default
    GPtrArray *structure_files;   // -S
    GPtrArray *replacements;      // -R, for replacement_apply
    GPtrArray *replacement_texts; // the same, as typed
    GPtrArray *programs;          // --only-exe; empty for all
    bool spread, extrema;         // -M
    bool force, no_traces, no_source, dry_run, quiet, verbose;
    int jobs;
    enum ranks_mode ranks_mode;
};

enum { SETTINGS_GO_ON = -1 };

// Returns SETTINGS_GO_ON, with `optind` at the first operand, or else the status to exit with.
int settings_parse(struct settings *settings, int argc, char **argv);
// Collective. Without -j, a rank takes the CPUs that it may use, up to its share of its host's.
void settings_choose_jobs(struct settings *settings);
void settings_clear(struct settings *settings);

// How many threads to start for that many pieces of work. A piece must be worth waking a thread.
static inline int settings_jobs_for(const struct settings *settings, uint64_t pieces)
{
    return (int)CLAMP(pieces, 1, (uint64_t)settings->jobs);
}

// Into how many tasks to cut the profiles of one file, for threads that have run out of files.
static inline int settings_tasks_for(const struct settings *settings, uint64_t profiles)
{
    return (int)CLAMP(profiles, 1, 8 * (uint64_t)settings->jobs);
}
