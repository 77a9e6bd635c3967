// Signal-safe.
#include "hpcrun/loader/keep.h"

#include "hpcrun/loader/path_text.h"
#include "hpcrun/loader/saved_image.h"
#include "hpcrun/settings/settings.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { ABANDONED_AFTER_SECONDS = 60 };

static bool lies_below(const char *path, const char *prefix)
{
    return strncmp(path, prefix, strlen(prefix)) == 0;
}

static bool is_users_own(const struct origin *origin)
{
    static const char *const system[] = {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib/",
                                         "/lib64/",  "/bin/",     "/sbin/"};
    for (size_t i = 0; i < sizeof system / sizeof *system; i++)
        if (lies_below(origin->area.path, system[i]))
            return false;
    return origin->status.st_uid == RAW_SYSCALL(geteuid) ||
           RAW_SYSCALL(faccessat, AT_FDCWD, origin->source, W_OK) == 0;
}

static bool choose_paths(struct origin *origin)
{
    const struct module_identity *identity = &origin->identity;
    uint64_t hash = hash_mix(0, identity->size);
    if (!identity->build_id_size) // Size and time do not tell one file from another.
        hash = hash_string(hash_mix(hash, identity->modified_ns), origin->area.path);
    for (size_t i = 0; i < identity->build_id_size; i++)
        hash = hash_mix(hash, identity->build_id[i]);
    const char *name = origin->area.path[0] == '[' ? "vdso" : base_name(origin->area.path);
    if (!PATH_JOIN(origin->kept_path, settings.directory, "/binaries"))
        return false;
    RAW_SYSCALL(mkdirat, AT_FDCWD, origin->kept_path, 0777);
    struct text path = text_over(origin->kept_path, sizeof origin->kept_path);
    TEXT_ADD(&path, settings.directory, "/binaries/");
    text_add_number(&path, hash, 16, 1);
    TEXT_ADD(&path, "-", name);
    return !path.overflowed && PATH_JOIN(origin->unfinished_path, origin->kept_path, ".part");
}

// A link that an earlier run made may have been overwritten since.
static bool is_kept_already(const struct image *image, const struct origin *origin)
{
    struct stat kept = {0};
    if (RAW_SYSCALL(newfstatat, AT_FDCWD, origin->kept_path, &kept, 0) != 0)
        return false;
    bool intact = (uint64_t)kept.st_size == origin->identity.size &&
                  (image->build_id ? !origin->source[0] || origin_matches(image, origin->kept_path)
                                   : timespec_to_ns(&kept.st_mtim) == origin->identity.modified_ns);
    if (!intact)
        RAW_SYSCALL(unlinkat, AT_FDCWD, origin->kept_path, 0);
    return intact;
}

static bool link_file(const struct origin *origin)
{
    long result = RAW_SYSCALL(linkat, AT_FDCWD, origin->source, AT_FDCWD, origin->kept_path, 0);
    return result == 0 || result == -EEXIST;
}

static bool copy_file(const struct origin *origin, long to)
{
    long from = RAW_SYSCALL(openat, AT_FDCWD, origin->source, O_RDONLY | O_CLOEXEC), count;
    if (from < 0)
        return false;
    uint64_t left = origin->identity.size;
    while (left && (count = RAW_SYSCALL(sendfile, to, from, NULL, left)) > 0)
        left -= count;
    RAW_SYSCALL(close, from);
    return left == 0;
}

// Whoever creates the unfinished file makes the copy, so a job makes one.
static long claim(const struct origin *origin)
{
    struct stat other = {0};
    if (RAW_SYSCALL(newfstatat, AT_FDCWD, origin->unfinished_path, &other, 0) == 0 &&
        clock_read_ns(CLOCK_REALTIME) / NS_PER_SECOND - other.st_ctime > ABANDONED_AFTER_SECONDS)
        RAW_SYSCALL(unlinkat, AT_FDCWD, origin->unfinished_path, 0);
    mode_t mode = origin->source[0] ? (origin->status.st_mode & 0666) | S_IRUSR : 0666;
    return RAW_SYSCALL(openat, AT_FDCWD, origin->unfinished_path,
                       O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool write_copy(const struct image *image, const struct origin *origin)
{
    struct rlimit limit = {0}; // passing it would kill the program
    RAW_SYSCALL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    if (origin->identity.size > limit.rlim_cur)
        return false;
    long fd = claim(origin);
    if (fd < 0)
        return fd == -EEXIST;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               timespec_from_ns(origin->identity.modified_ns)};
    bool written = origin->source[0] ? copy_file(origin, fd) : saved_image_write(image, fd);
    written &= RAW_SYSCALL(close, fd) == 0;
    RAW_SYSCALL(utimensat, AT_FDCWD, origin->unfinished_path, times, 0);
    if (written &&
        RAW_SYSCALL(renameat, AT_FDCWD, origin->unfinished_path, AT_FDCWD, origin->kept_path) == 0)
        return true;
    RAW_SYSCALL(unlinkat, AT_FDCWD, origin->unfinished_path, 0);
    return false;
}

static bool store(const struct image *image, const struct origin *origin)
{
    if (origin->identity.size > LARGEST_PREFERRED_COPY)
        return link_file(origin) || write_copy(image, origin);
    // Without a build id, a small file is taken for a copy, which never changes.
    return write_copy(image, origin) || (image->build_id && link_file(origin));
}

void keep_binary(const struct image *image, struct origin *origin)
{
    bool is_gone = strcmp(origin->source, origin->area.path) != 0;
    if ((is_gone || is_users_own(origin)) && choose_paths(origin) &&
        (is_kept_already(image, origin) || store(image, origin)))
        origin->kept_name = origin->kept_path + strlen(settings.directory) + 1;
}
