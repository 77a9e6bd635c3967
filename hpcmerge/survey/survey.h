// All that the measurements hold but their values and traces: one tree of every call path, and who
// was measured. Things are numbered here as they arrive; `struct numbering` gives the final order.
#pragma once

#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/measurement/measurement.h"

enum { TOP_CALL = 0 };

struct surveyed_module {
    struct measured_module module;
    // Without an identity, a path names one binary only within one measurement directory.
    uint32_t folder;
    uint32_t file; // the first input that lists it
};

struct surveyed_metric {
    struct measured_metric metric;
    uint32_t position; // its lowest index among the metrics of any file
};

// By slot, since 1970; 0 for a collective call that was not timed. See clocks.h.
struct meeting_times {
    int64_t entered[MEETING_SLOTS], left[MEETING_SLOTS];
};

// Each of HPCToolkit's files counts as a process here.
struct surveyed_process {
    struct process_facts facts;
    uint32_t host_id, file, folder;
    bool from_hpctoolkit, traced;
    struct meeting_times meetings;
};

struct surveyed_profile {
    struct thread_facts facts;
    enum profile_kind kind;
    struct placement placement;
    uint32_t process;
    uint64_t value_count; // with the keyed ones, which are all that a deadlock may leave
};

// `facts` names a surveyed profile and a call.
struct surveyed_creation {
    uint32_t profile;
    struct creation_facts facts;
};

struct survey {
    // A call is the key {calling call, module, ELF address}. A caller has a lower number.
    struct key_table calls;
    struct key_table keys; // of keyed values that are no plain number: {0, module, ELF address}
    GArray *modules, *metrics, *processes, *profiles, *creations; // of the structs above
    GPtrArray *damage;                                            // a sentence for each such file
    GHashTable *module_numbers, *metric_numbers;
    GStringChunk *strings;
};

// From the numbers of a survey to those of the database.
struct numbering {
    uint32_t *context_of_call, *metric;
    uint32_t *name_of_key;
    uint32_t *instruction_of_call; // among those of the sampled loops, or NO_KEY
    uint32_t *profile;             // from 0: its number in the database, less one
};

struct survey *survey_new(void);
void survey_free(struct survey *survey);
DEFINE_OWNER(survey, survey_free)

// Each copies the strings that it is given, and returns the number of the new or the equal entry.
uint32_t survey_add_module(struct survey *survey, const struct surveyed_module *module);
uint32_t survey_add_metric(struct survey *survey, const struct surveyed_metric *metric);
uint32_t survey_add_process(struct survey *survey, const struct surveyed_process *process);

#define SURVEYED(survey, array, type, index)                                                       \
    (&g_array_index((survey)->array, struct surveyed_##type, index))
#define survey_module(survey, index) SURVEYED(survey, modules, module, index)
#define survey_metric(survey, index) SURVEYED(survey, metrics, metric, index)
#define survey_process(survey, index) SURVEYED(survey, processes, process, index)
#define survey_profile(survey, index) SURVEYED(survey, profiles, profile, index)
#define survey_creation(survey, index) SURVEYED(survey, creations, creation, index)

void numbering_clear(struct numbering *numbering);
