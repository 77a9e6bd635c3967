// Signal-safe.
#include "hpcrun/loader/keep.h"

#include "hpcrun/loader/copy.h"
#include "hpcrun/loader/path_text.h"
#include "hpcrun/settings/settings.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"

#include <fcntl.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { LONGEST_NAME = 200 };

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
    struct text path = text_over(origin->kept_path, sizeof origin->kept_path);
    TEXT_ADD(&path, settings.directory, "/binaries/");
    text_add_number(&path, hash, 16, 1);
    // The name is only for people, and must leave room for the rest.
    TEXT_ADD(&path, "-", name + (strlen(name) > LONGEST_NAME ? strlen(name) - LONGEST_NAME : 0));
    return !path.overflowed && strlen(origin->kept_path) + sizeof UNFINISHED_SUFFIX <= PATH_MAX;
}

// Release 0.1.0 kept hard links, which may have been overwritten since.
static bool is_kept_already(const struct image *image, const struct origin *origin)
{
    struct stat kept = {0};
    if (RAW_SYSCALL(newfstatat, AT_FDCWD, origin->kept_path, &kept, 0) != 0)
        return false;
    bool intact =
        (uint64_t)kept.st_size == origin->identity.size &&
        (timespec_to_ns(&kept.st_mtim) == origin->identity.modified_ns ||
         (image->build_id && (!origin->source[0] || origin_matches(image, origin->kept_path))));
    if (!intact)
        RAW_SYSCALL(unlinkat, AT_FDCWD, origin->kept_path, 0);
    return intact;
}

// Looks first, since every rank's mkdir would go to the metadata server.
static void make_folder_of(char *path)
{
    char *slash = path + (base_name(path) - path) - 1;
    *slash = '\0';
    if (RAW_SYSCALL(faccessat, AT_FDCWD, path, F_OK) != 0)
        RAW_SYSCALL(mkdirat, AT_FDCWD, path, 0777);
    *slash = '/';
}

void keep_binary(const struct image *image, struct origin *origin)
{
    bool is_gone = strcmp(origin->source, origin->area.path) != 0;
    if (!(is_gone || is_users_own(origin)) || !choose_paths(origin))
        return;
    if (!is_kept_already(image, origin)) {
        make_folder_of(origin->kept_path);
        copy_start(image, origin);
    }
    origin->kept_name = origin->kept_path + strlen(settings.directory) + 1;
}
