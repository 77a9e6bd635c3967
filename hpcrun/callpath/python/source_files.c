// Signal-safe.
#include "hpcrun/callpath/python/source_files.h"

#include "hpcrun/settings/settings.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/pair_table.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "libcommon/primitives/signal_safe.h"

// A parallel file system is asked about each file once.
static struct pair_table times;
static struct masked_lock lock;
static struct arena arena;

static int64_t read_time(const char *path)
{
    struct stat status = {0};
    if (RAW_SYSCALL(newfstatat, AT_FDCWD, path, &status, 0) != 0)
        return 1;
    return timespec_to_ns(&status.st_mtim) - (timespec_to_ns(&status.st_ctim) > settings.start_ns);
}

int64_t source_file_time(const char *path)
{
    if (*path == '<') // <string>, <stdin> and frozen modules have no file
        return 0;
    struct pair_slot entry = {hash_string(0, path), hash_string(1, path), NULL};
    masked_lock_take(&lock);
    entry.value = pair_table_find(&times, entry.first, entry.second);
    if (!entry.value) {
        entry.value = (void *)(read_time(path) ?: 1);
        pair_table_add(&times, entry, &arena);
    }
    masked_lock_release(&lock);
    return (intptr_t)entry.value;
}

void source_files_after_fork(void)
{
    // Another thread may have been using these.
    times = (struct pair_table){0};
    lock = (struct masked_lock){0};
    arena = (struct arena){0};
}
