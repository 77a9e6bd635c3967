// Whether this tool is one of several tasks of a parallel launcher.
#pragma once

#include <stdbool.h>

struct launch {
    long task;
    bool has_peers;
    bool may_have_peers; // also where the launcher does not say how many tasks it started
    bool is_step_without_pmix;
};

// Task 0, alone, without a launcher, and in a tool that another tool started.
struct launch launch_detect(void);
// Hides the launcher from the tools that this process starts.
void launch_claim(void);
