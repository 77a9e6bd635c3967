// libpfm4, which names the counters of each CPU. It is loaded on first use, by the launcher alone.
#pragma once

#include "hpcrun/sources/common/check/descriptor.h"

// Sets the type and configuration in `code`, and any mode that the name leaves out. `err` stays ""
// if libpfm4 simply has no such event.
bool libpfm_encode(const char *name, struct perf_code *code, struct error *err);

// Fails, saying why, if libpfm4 is missing or has no events for this CPU.
bool libpfm_knows_this_cpu(struct error *err);

// Visits this CPU's events, as PMU::EVENT or once for each PMU::EVENT:MASK.
void libpfm_list(event_visitor *visit, void *context);
