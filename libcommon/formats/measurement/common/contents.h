// What a measurement file holds, in the one form that both readers give.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/cct/placeholder.h"
#include "libcommon/messages/error.h"
#include "libcommon/primitives/module_identity.h"
#include "libcommon/recording/layout/facts.h"

#include <glib.h>

struct measured_module {
    const char *path;      // as the process saw it
    const char *kept_path; // a link or copy that the measurement directory may hold, or NULL
    struct module_identity identity;
    // With a name, this is no binary but one logical function, and a node's address is a line.
    struct logical_function function;
};

struct measured_metric {
    const char *name, *description;
    struct metric_facts facts; // with a unit and a role; `is_optional` only if it has no values
    bool hidden;               // a viewer does not show it at first
};

// A frame: the interrupted address for a leaf, the return address less one for a caller.
struct measured_node {
    uint32_t parent; // always a lower index; node 0 is PLACEHOLDER_TOP, and its own parent
    uint32_t module;
    uint64_t elf_addr; // or the placeholder
};

// A node's own cost, in the metric's unit. The same node and metric may come more than once.
struct measured_value {
    uint32_t node, metric;
    double value;
};

// See struct stored_keyed_value. The same node and key may come more than once.
struct measured_keyed_value {
    uint32_t node, kind, module;
    uint64_t value;
    struct keyed_amounts amounts;
};

// A stream has one at the start and one at the end of each interval. Node 0 is idle.
struct measured_event {
    uint64_t time_ns; // since 1970, ascending
    uint32_t node;
};

// Only HPCToolkit records this.
struct placement {
    bool pinned;
    uint32_t core;
};

struct measured_profile {
    struct thread_facts facts;
    enum profile_kind kind;
    struct placement placement;
    struct creation_facts *creations;
    struct measured_node *nodes;
    struct measured_value *values;
    struct measured_keyed_value *keyed;
    size_t creation_count, node_count, value_count, keyed_count;
    uint64_t trace_length; // Lowering a stream's gives its trace as it was at that length.
    bool trace_is_bounded; // `trace_length` is then only a limit, and a running job may thin it
};

struct measurement {
    const char *path;
    struct process_facts process;
    uint32_t host_id;
    bool traced;
    bool from_hpctoolkit;
    const char *damage;              // what was unreadable and how much, or NULL
    struct measured_module *modules; // entry MODULE_PLACEHOLDER is blank
    struct measured_metric *metrics;
    struct measured_profile *profiles;
    size_t module_count, metric_count, profile_count;
};

// Takes the next events of a trace.
enum { TRACE_BATCH_MAX = 1024 };
typedef void trace_batch_fn(const struct measured_event *events, size_t count, void *context);
