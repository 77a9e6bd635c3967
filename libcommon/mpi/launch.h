// What a parallel launcher tells each of its tasks through the environment.
#pragma once

struct launch {
    long task, task_count;
};

// Task 0 of 1 without a launcher, and in a tool that another tool started.
struct launch launch_detect(void);
// Hides the launcher from the tools that this process starts.
void launch_claim(void);
