#include "hpcrun/launcher/directory.h"

#include "hpcrun/launcher/launch_key.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/layout/facts.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RUNS_MAX = 100000, NAME_SIZE = 256 };

static bool create_mark(const char *folder, const char *mark)
{
    char path[PATH_MAX + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, mark);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return fd >= 0 && close(fd) == 0;
}

// Leaves EEXIST in errno, since either answer may mean that the folder or run is taken.
static bool has_mark(const char *folder, const char *mark)
{
    char path[PATH_MAX + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, mark);
    bool exists = access(path, F_OK) == 0;
    errno = EEXIST;
    return exists;
}

// Fails with EEXIST if this rank has already taken part in that run.
static bool count_rank(const char *folder, const struct launch_key *key, int run)
{
    char mark[NAME_SIZE];
    snprintf(mark, sizeof mark, ".rank-%016" PRIx64 "-%d-%d", key->counted_as, run,
             key->counted_rank);
    return key->counted_rank == NO_RANK ||
           (!has_mark(folder, mark) && (key->is_last_start || create_mark(folder, mark)));
}

// A folder appears with its mark inside, so the ranks that lose the race can tell whose it is.
// True also if another process made it first.
static bool create_marked(const char *folder, const char *mark)
{
    char temporary[NAME_SIZE], temporary_mark[2 * NAME_SIZE];
    snprintf(temporary, sizeof temporary, ".hpcrun-%d-%" PRId64, getpid(),
             clock_read_ns(CLOCK_REALTIME));
    if (mkdir(temporary, 0777) != 0)
        return false;
    if (create_mark(temporary, mark) && rename(temporary, folder) == 0)
        return true;
    int error = errno;
    snprintf(temporary_mark, sizeof temporary_mark, "%s/%s", temporary, mark);
    unlink(temporary_mark);
    rmdir(temporary);
    errno = error;
    return error == ENOTEMPTY || error == EEXIST;
}

// Fails with EEXIST if the folder is another run's.
static bool claim(const char *folder, const struct launch_key *key)
{
    char mark[32];
    snprintf(mark, sizeof mark, ".run-%016" PRIx64, key->hash);
    struct stat status;
    if (lstat(folder, &status) != 0 && (errno != ENOENT || !create_marked(folder, mark)))
        return false;
    return has_mark(folder, mark) && count_rank(folder, key, 1);
}

// The number of the run, or 0.
static int claim_default(const char *program, const struct launch_key *key,
                         char folder[static NAME_SIZE])
{
    int length = snprintf(folder, NAME_SIZE, "hpctoolkit-%.128s-measurements%s%.64s", program,
                          key->job ? "-" : "", key->job ? key->job : "");
    for (int run = 1; run <= RUNS_MAX; run++) {
        if (run > 1)
            snprintf(folder + length, NAME_SIZE - length, "-%d", run);
        if (claim(folder, key))
            return run;
        if (errno != EEXIST)
            break;
    }
    return 0;
}

// Looks first: a client caches a lookup, but every mkdir goes to the metadata server.
static bool make_with_parents(const char *folder)
{
    if (access(folder, F_OK) == 0)
        return true;
    return errno == ENOENT && make_with_parents(dirname(strdupa(folder))) &&
           (mkdir(folder, 0777) == 0 || errno == EEXIST);
}

// The number of the run, or 0.
static int join_requested(const char *folder, const struct launch_key *key)
{
    if (!make_with_parents(folder))
        return 0;
    for (int run = 1; run <= RUNS_MAX; run++) {
        if (count_rank(folder, key, run))
            return run;
        if (errno != EEXIST)
            break;
    }
    return 0;
}

static bool is_usable(const char *folder, char absolute[static PATH_MAX])
{
    char inside[PATH_MAX + 2];
    if (!realpath(folder, absolute))
        return false;
    snprintf(inside, sizeof inside, "%s/.", absolute);
    return access(inside, W_OK | X_OK) == 0;
}

bool directory_prepare(const char *requested, const char *program, struct directory *directory,
                       struct error *err)
{
    struct launch_key key = launch_key_find(program);
    char name[NAME_SIZE];
    const char *folder = requested ? requested : name;
    int run = requested ? join_requested(requested, &key) : claim_default(program, &key, name);
    if (!run || !is_usable(folder, directory->path))
        return error_set(err,
                         "cannot write measurements to %.1024s: %s; name another directory with -o",
                         folder, strerror(errno));
    snprintf(directory->shown, sizeof directory->shown, "%s%s", *folder == '-' ? "./" : "", folder);
    snprintf(directory->run, sizeof directory->run, "%016" PRIx64 "-%d", key.hash, run);
    return true;
}
