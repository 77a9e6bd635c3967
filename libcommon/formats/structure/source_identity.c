#include "libcommon/formats/structure/source_identity.h"

#include "libcommon/binary/binary.h"
#include "libcommon/primitives/clock.h"

#include <glib.h>

void source_identity_join(struct source_identity *identity, struct source_identity other)
{
    if (other.md5)
        identity->md5 = !identity->md5 || strcmp(identity->md5, other.md5) == 0
                            ? other.md5
                            : CONFLICTING_CHECKSUMS;
    identity->built_ns = MIN(identity->built_ns, other.built_ns);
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

// mv, cp -p and tar give a file an old time of modification, but nothing can set its ctime.
bool source_identity_fits(const struct source_identity *identity, const char *path)
{
    int64_t changed_ns = path_changed_ns(path);
    return changed_ns && changed_ns <= identity->placed_ns &&
           path_modified_ns(path) <= identity->built_ns &&
           (!identity->md5 || has_checksum(path, identity->md5));
}
