// Records a thread's trace of many hours as fast as it can, and prints the memory that it holds.
//
//   long_trace mapped|write-behind HOURS...
#include "libcommon/base/io/process_status.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/profile.h"
#include "libcommon/recording/storage/storage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SAMPLES_PER_SECOND = 200,
    SAMPLES_PER_SAVE = 40000, // what piles up in four seconds at the highest rate
};

static void give_up(int error, bool in_background)
{
    (void)in_background;
    fprintf(stderr, "long_trace: %s\n", strerror(error));
    _exit(1);
}

static double status_mb(const char *field)
{
    char status[4096];
    process_file_read(getpid(), "status", status, sizeof status);
    return strtod(strstr(status, field) + strlen(field), NULL) / 1024;
}

int main(int argc, char **argv)
{
    static char path[PATH_MAX] = "/proc/self/cwd/long.hpcrun";
    static struct profile profile;
    bool is_mapped = argc > 1 && strcmp(argv[1], "mapped") == 0;
    int error = storage_open(path, is_mapped ? STORAGE_MAPPED : STORAGE_WRITE_BEHIND,
                             &(struct stored_header){.flags = STORED_TRACED}, give_up);
    if (error || !profile_init(&profile, &(struct arena){0}))
        give_up(error, false);
    int64_t samples = 0;
    for (int i = 2; i < argc; i++) {
        while (samples < atol(argv[i]) * 3600 * SAMPLES_PER_SECOND) {
            trace_append(&profile.trace, ++samples * (NS_PER_SECOND / SAMPLES_PER_SECOND), 1);
            if (samples % SAMPLES_PER_SAVE == 0)
                storage_save();
        }
        printf("  %4s hours: file %6.1f MB, resident %.2f MB, page tables %.2f MB\n", argv[i],
               (double)storage_header()->size / (1 << 20), status_mb("VmRSS:"),
               status_mb("VmPTE:"));
    }
    return unlink(path) != 0;
}
