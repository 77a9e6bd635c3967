// The metrics of a database that we write, and how their values are numbered.
#pragma once

#include "libcommon/formats/database/layout.h"

#include <stdbool.h>
#include <stddef.h>

// hpcviewer takes ids for signed 16-bit numbers, and each metric can have twenty.
enum { MAX_METRICS = 1600 };

enum value_scope {
    VALUE_POINT,     // charged to the context itself
    VALUE_FUNCTION,  // that, and what lies lexically inside it
    VALUE_LEX_AWARE, // the same, but a loop leaves out the loops within it
    VALUE_EXECUTION, // all that lies below, calls included
    VALUE_SCOPE_COUNT
};

// Over the threads that have a value at or below a context.
enum statistic { STAT_SUM, STAT_THREADS, STAT_SQUARES, STAT_MIN, STAT_MAX, STAT_COUNT };

struct statistic_definition {
    const char *formula, *combine_name;
    enum db_combine combine;
};

extern const char *const value_scope_names[VALUE_SCOPE_COUNT];
extern const struct statistic_definition statistic_definitions[STAT_COUNT];

struct metric_entry {
    const char *name, *description;
    bool hidden;
};

struct metric_list {
    const struct metric_entry *entries;
    uint32_t count;
    bool spread;  // mean and deviation: STAT_THREADS and STAT_SQUARES
    bool extrema; // STAT_MIN and STAT_MAX
};

static inline bool metric_list_has(const struct metric_list *metrics, enum statistic statistic)
{
    return statistic == STAT_SUM || (statistic >= STAT_MIN ? metrics->extrema : metrics->spread);
}

static inline uint16_t value_id(uint32_t metric, enum value_scope scope)
{
    return (uint16_t)(metric * VALUE_SCOPE_COUNT + scope);
}

// A sum has the id of the values that it adds up, as LLNL's Hatchet requires.
static inline uint16_t statistic_id(const struct metric_list *metrics, enum statistic statistic,
                                    uint16_t of_value_id)
{
    return (uint16_t)(statistic * metrics->count * VALUE_SCOPE_COUNT + of_value_id);
}
