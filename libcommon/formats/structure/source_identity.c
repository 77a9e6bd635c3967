#include "libcommon/formats/structure/source_identity.h"

#include "libcommon/binary/binary.h"
#include "libcommon/primitives/clock.h"

#include <fcntl.h>
#include <glib.h>

void source_identity_join(struct source_identity *identity, struct source_identity other)
{
    if (other.md5)
        identity->md5 = !identity->md5 || strcmp(identity->md5, other.md5) == 0
                            ? other.md5
                            : CONFLICTING_CHECKSUMS;
    identity->built_ns = MIN(identity->built_ns, other.built_ns);
    if (other.placed_ns < identity->placed_ns)
        identity->binary = other.binary;
    identity->placed_ns = MIN(identity->placed_ns, other.placed_ns);
}

// A link that was pointed elsewhere counts as a change of the file.
int64_t path_changed_ns(const char *path)
{
    struct stat link, file;
    if (lstat(path, &link) != 0 || stat(path, &file) != 0)
        return 0;
    return MAX(timespec_to_ns(&link.st_ctim), timespec_to_ns(&file.st_ctim));
}

static bool has_checksum(const char *path, const char *md5)
{
    AUTO(mapped_file_close) struct mapped_file file = {0};
    struct error ignored;
    if (!mapped_file_open(&file, path, &ignored))
        return false;
    g_autofree char *actual = g_compute_checksum_for_data(G_CHECKSUM_MD5, file.bytes, file.size);
    return strcmp(actual, md5) == 0;
}

static int64_t stamp_ns(struct statx_timestamp stamp)
{
    return stamp.tv_sec * NS_PER_SECOND + stamp.tv_nsec;
}

// A new or removed entry sets both times of a folder, and a move only its ctime. One that is
// younger than the build is a container's writable copy.
static bool has_swapped_folder(const struct source_identity *identity, const char *path)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        if (identity->binary && strncmp(identity->binary, path, slash + 1 - path) == 0)
            continue;
        g_autofree char *folder = g_strndup(path, slash - path);
        struct statx status;
        if (statx(AT_FDCWD, folder, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME,
                  &status) != 0 ||
            stamp_ns(status.stx_ctime) <= identity->placed_ns)
            continue;
        if (S_ISLNK(status.stx_mode) || (stamp_ns(status.stx_ctime) > stamp_ns(status.stx_mtime) &&
                                         stamp_ns(status.stx_btime) <= identity->placed_ns))
            return true;
    }
    return false;
}

// mv, cp -p and tar give a file an old time of modification, but nothing can set its ctime.
bool source_identity_fits(const struct source_identity *identity, const char *path)
{
    int64_t changed_ns = path_changed_ns(path);
    return changed_ns && changed_ns <= identity->placed_ns &&
           path_modified_ns(path) <= identity->built_ns && !has_swapped_folder(identity, path) &&
           (!identity->md5 || has_checksum(path, identity->md5));
}
