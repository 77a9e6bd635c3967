// Signal-safe.
#include "hpcrun/loader/copy.h"

#include "hpcrun/loader/path_text.h"
#include "hpcrun/loader/saved_image.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/audience.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/masked_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/wait.h>

#include "libcommon/primitives/signal_safe.h"

#define SHARE_BLOCKS _IOW(0x94, 9, int) // FICLONE, whose header clashes with libc's

enum {
    ABANDONED_AFTER_SECONDS = 60,
    LARGEST_COPY_IN_PLACE = 2 << 20, // It takes about as long as starting a process.
    STACK_SIZE = 8192,
};

struct copy {
    _Alignas(16) char stacks[2][STACK_SIZE];
    struct copy *next;
    pid_t program;
    _Atomic pid_t copier; // The kernel clears it when that process ends, however it does.
    long from, to;
    struct module_identity identity;
    struct audience audience;
    char source[PATH_MAX], unfinished_path[PATH_MAX], path[PATH_MAX];
};

static struct copy *_Atomic detached_copies;

// A copy must neither kill the program by its limit, nor take the room that the measurements need.
static bool has_room(const struct copy *copy)
{
    struct rlimit limit = {0};
    RAW_SYSCALL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    struct statfs disk = {0};
    RAW_SYSCALL(fstatfs, copy->to, &disk);
    return copy->identity.size <= limit.rlim_cur &&
           (!disk.f_blocks || copy->identity.size <= disk.f_bavail * disk.f_bsize / 2);
}

static void finish(const struct copy *copy, bool is_whole)
{
    is_whole &= RAW_SYSCALL(close, copy->to) == 0;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               timespec_from_ns(copy->identity.modified_ns)};
    RAW_SYSCALL(utimensat, AT_FDCWD, copy->unfinished_path, times, 0);
    audience_apply(copy->audience, copy->unfinished_path);
    if (!is_whole ||
        RAW_SYSCALL(renameat, AT_FDCWD, copy->unfinished_path, AT_FDCWD, copy->path) != 0)
        RAW_SYSCALL(unlinkat, AT_FDCWD, copy->unfinished_path, 0);
}

// Whoever creates the unfinished file makes the copy.
static bool claim(struct copy *copy)
{
    struct stat other = {0};
    if (RAW_SYSCALL(newfstatat, AT_FDCWD, copy->unfinished_path, &other, 0) == 0) {
        if (clock_read_ns(CLOCK_REALTIME) / NS_PER_SECOND - other.st_ctime <=
            ABANDONED_AFTER_SECONDS)
            return false;
        RAW_SYSCALL(unlinkat, AT_FDCWD, copy->unfinished_path, 0);
    }
    copy->to = RAW_SYSCALL(openat, AT_FDCWD, copy->unfinished_path,
                           O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           audience_initial_mode(copy->audience, 0666));
    if (copy->to < 0)
        return false;
    // Another process may have finished it just now.
    bool is_due = RAW_SYSCALL(faccessat, AT_FDCWD, copy->path, F_OK) != 0 && has_room(copy);
    if (!is_due)
        finish(copy, false);
    return is_due;
}

static int copy_bytes(void *argument)
{
    const struct copy *copy = argument;
    uint64_t left = copy->identity.size;
    if (RAW_SYSCALL(ioctl, copy->to, SHARE_BLOCKS, copy->from) == 0)
        left = 0;
    for (long count; left && (count = RAW_SYSCALL(sendfile, copy->to, copy->from, NULL, left)) > 0;)
        left -= count;
    struct stat now = {0}; // If it was overwritten meanwhile, the copy is a mix of two builds.
    RAW_SYSCALL(fstat, copy->from, &now);
    RAW_SYSCALL(close, copy->from);
    finish(copy, left == 0 && (uint64_t)now.st_size == copy->identity.size &&
                     timespec_to_ns(&now.st_mtim) == copy->identity.modified_ns);
    return 0;
}

static bool open_files(struct copy *copy)
{
    if (!claim(copy))
        return false;
    copy->from = RAW_SYSCALL(openat, AT_FDCWD, copy->source, O_RDONLY | O_CLOEXEC);
    return true;
}

// This process ends at once and sends no signal, so the copier is not the program's child.
static int start_copier(void *argument)
{
    struct copy *copy = argument;
    descriptors_close_all_but(-1);
    RAW_SYSCALL(setsid);
    int flags = CLONE_VM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    if (open_files(copy) && __clone(copy_bytes, copy->stacks[1] + STACK_SIZE, flags, copy,
                                    &copy->copier, NULL, &copy->copier) < 0)
        copy_bytes(copy);
    return 0;
}

// Such a program would be given the copier as its child, and could see it in wait().
static bool adopts_orphans(void)
{
    int is_subreaper = 0;
    RAW_SYSCALL(prctl, PR_GET_CHILD_SUBREAPER, &is_subreaper);
    return is_subreaper || RAW_SYSCALL(getpid) == 1;
}

static bool detach(struct copy *copy)
{
    int saved_errno = errno;
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    pid_t child = __clone(start_copier, copy->stacks[0] + STACK_SIZE, CLONE_VM | CLONE_VFORK, copy);
    while (child > 0 && RAW_SYSCALL(wait4, child, NULL, __WALL) == -EINTR)
        ;
    signal_mask_change(SIG_SETMASK, mask);
    errno = saved_errno;
    return child > 0;
}

// Of a file that has lost its path, it is no longer known who could reach it.
static struct audience audience_of(const struct image *image, struct origin *origin)
{
    struct audience audience = {0};
    if (strcmp(origin->source, origin->area.path) == 0)
        audience_narrow_by_real_path(&audience, origin->source);
    else if (!image_is_vdso(image))
        audience.kind = AUDIENCE_OWNER;
    return audience;
}

void copy_start(const struct image *image, struct origin *origin)
{
    struct copy *copy = pages_map(sizeof *copy);
    if (!copy)
        return;
    copy->program = RAW_SYSCALL(getpid);
    copy->identity = origin->identity;
    copy->audience = audience_of(image, origin);
    PATH_JOIN(copy->source, origin->source);
    PATH_JOIN(copy->path, origin->kept_path);
    PATH_JOIN(copy->unfinished_path, origin->kept_path, UNFINISHED_SUFFIX);
    if (!origin->source[0]) {
        if (claim(copy))
            finish(copy, saved_image_write(image, copy->to));
    } else if (copy->identity.size <= LARGEST_COPY_IN_PLACE || adopts_orphans() || !detach(copy)) {
        if (open_files(copy))
            copy_bytes(copy);
    } else if (copy->copier) {
        copy->next = detached_copies; // Binaries are looked at under a lock.
        detached_copies = copy;
        return;
    }
    pages_unmap(copy, sizeof *copy);
}

void copies_await(void)
{
    for (struct copy *copy = detached_copies; copy; copy = copy->next)
        for (pid_t copier; copy->program == RAW_SYSCALL(getpid) && (copier = copy->copier);)
            RAW_SYSCALL(futex, &copy->copier, FUTEX_WAIT, copier,
                        &(struct timespec){.tv_nsec = NS_PER_SECOND / 10}); // It wakes only one.
}
