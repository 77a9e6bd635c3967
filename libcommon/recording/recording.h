// The measurement of this process as a whole: its header, metrics, modules and logical functions.
// Signal-safe. A forked child starts a recording of its own with all but the profiles.
#pragma once

#include "libcommon/recording/layout/facts.h"
#include "libcommon/recording/layout/measurement_format.h"

#include <stdbool.h>

// Returns the metric's number. Only before the first profile is made, and at most
// MEASUREMENT_METRIC_MAX times. Names are not copied. A role that is left out is METRIC_OTHER.
uint32_t recording_add_metric(const char *name, const char *description, struct metric_facts facts);
uint32_t recording_metric_count(void);
// Whether the metric counts every call, and does not sample.
bool recording_is_exact(uint32_t metric);
// Notes that the metric's values were scaled up from part of the time.
void recording_mark_multiplexed(uint32_t metric);

// Returns the module's number, from 1: the same for the same path and identity, also in a forked
// child. 0 without memory. `kept_name` is where the measurement directory holds a link to the
// module or a copy, relative to that directory, or NULL. Both are copied. Any thread may call this.
uint32_t recording_add_module(const char *path, const struct module_identity *identity,
                              const char *kept_name);

// Returns a number that serves as the function's module: a frame at one of its lines is
// cct_child(tree, parent, number, line). It is the same for an equal function, also in a forked
// child, and 0 if there is no room for another. Strings are copied, and NULL is "". Any thread may
// call this; it costs two system calls, so remember the result.
uint32_t recording_add_function(const struct logical_function *function);

// A function of its own whose name comes later, if ever; NULL if there is no room. One thread at a
// time may name it, and again if need be. The name is not copied.
struct known_function *recording_reserve_function(const char *module);
uint32_t recording_function_number(const struct known_function *function);
void recording_name_function(struct known_function *function, const char *name, bool is_mangled);

// The record of a new profile, or NULL if there is no room. For profile_init.
struct stored_profile *recording_add_profile(uint32_t *number);

struct recording_names {
    PROCESS_TEXTS(TEXT_MEMBER)
};

// Records the texts that are not NULL, in place of earlier ones. A forked child does not inherit
// them. Numbers are simply stored in storage_header()->numbers.
void recording_set_names(const struct recording_names *names);

// Writes the names, and the metrics, modules and functions so far, to the storage that was just
// opened.
void recording_begin(const struct recording_names *names);
