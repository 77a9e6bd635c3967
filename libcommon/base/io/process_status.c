#include "libcommon/base/io/process_status.h"

#include "libcommon/primitives/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum stat_field { FIELD_STATE = 3, FIELD_PARENT = 4, FIELD_THREADS = 20, FIELD_START = 22 };

void process_file_read(pid_t pid, const char *name, char *bytes, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    memset(bytes, 0, size);
    FILE *file = fopen(path, "re");
    if (file) {
        bytes[fread(bytes, 1, size - 2, file)] = '\0';
        fclose(file);
    }
}

bool process_status_read(pid_t pid, struct process_status *status)
{
    char line[1024], *fields[FIELD_START + 1];
    process_file_read(pid, "stat", line, sizeof line);
    char *rest = strrchr(line, ')'); // It ends the second field, a name that can hold anything.
    for (int i = FIELD_STATE - 1; i <= FIELD_START; i++)
        if (!(fields[i] = strsep(&rest, " ")))
            return false;
    int64_t start_ticks = strtoll(fields[FIELD_START], NULL, 10);
    *status = (struct process_status){
        .parent = strtol(fields[FIELD_PARENT], NULL, 10),
        .age_ns =
            clock_read_ns(CLOCK_BOOTTIME) - NS_PER_SECOND / sysconf(_SC_CLK_TCK) * start_ticks,
    };
    // A process that has outlived its main thread also shows as a zombie.
    return *fields[FIELD_STATE] != 'Z' || strtol(fields[FIELD_THREADS], NULL, 10) > 1;
}
