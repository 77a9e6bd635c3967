// For the launcher: from what the user typed to a list of events that work on this machine.
// libpfm4 and PAPI are loaded only for a name that needs them.
#pragma once

#include "hpcrun/sources/common/check/descriptor.h"

// Reads the options. A failure is a usage error.
bool events_parse(const struct event_options *options, struct event_list *list, struct error *err);

// Finds each event's source, tries it, and fills in what the user left open. A failure names the
// cause and the remedy. Leaves no descriptor, thread or child behind.
bool events_check(const struct event_options *options, struct event_list *list, struct error *err);

// The libraries of wrappers that `list` needs in LD_PRELOAD, after libhpcrun.so: file names in its
// folder, ended by NULL.
void events_preloads(const struct event_list *list, const char *names[static SOURCE_COUNT + 1]);

// Sets the variables by which other libraries find the sources' plug-ins.
bool events_set_environment(const struct event_options *options, const struct event_list *list,
                            struct error *err);

// `hpcrun -L`: prints on stdout what works here, and why the rest does not.
void events_print_available(void);

// Reads a share from 0 to 1, written as 0.1 or 1/10, whatever the locale.
bool share_parse(const char *text, double *share);
