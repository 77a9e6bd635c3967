// The kernel's list of performance monitoring units (PMUs), in sysfs.
#pragma once

#include "hpcrun/settings/event_list.h"

enum { CORE_TYPES_MAX = 4 };

struct pmu {
    char name[32];
    uint32_t type;
};

bool pmu_find(const char *name, struct pmu *pmu);

// Those of an x86 CPU's cores: `cpu`, or on a hybrid CPU `cpu_atom`, `cpu_core` and so on.
size_t pmu_list_cores(struct pmu cores[static CORE_TYPES_MAX]);

// Sets one field of the configuration. False if the PMU has no such field.
bool pmu_set_field(const struct pmu *pmu, const char *field, uint64_t value,
                   struct perf_code *code);

// Sets the type and configuration to those of one of the PMU's named events, if it has that.
bool pmu_encode(const struct pmu *pmu, const char *event, struct perf_code *code);

// If the code is that of load latency, on a core that samples it only behind an auxiliary event,
// sets that.
void pmu_add_auxiliary(struct perf_code *code);
