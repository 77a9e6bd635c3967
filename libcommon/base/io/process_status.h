// What /proc says about a process of this host. Nothing here needs GLib.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct process_status {
    pid_t parent;
    int64_t age_ns; // to within the kernel's clock tick
};

// False if there is no such process, or it has ended.
bool process_status_read(pid_t pid, struct process_status *status);

// The start of /proc/PID/NAME, and then at least two NULs.
void process_file_read(pid_t pid, const char *name, char *bytes, size_t size);
