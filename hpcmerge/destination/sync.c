#include "hpcmerge/destination/sync.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/primitives/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>

bool sync_if_remote(const char *path, unsigned depth, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) // A folder may take files without being readable.
        return errno == EACCES || error_from_errno(err, "cannot write %s", path);
    if (file_system_of(fd) != FILE_SYSTEM_REMOTE)
        return true;
    g_autoptr(GDir) listing = depth ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inside = g_build_filename(path, name, NULL);
        if (!sync_if_remote(inside, depth - 1, err))
            return false;
    }
    return fsync(fd) == 0 || errno == EINVAL || error_from_errno(err, "cannot write %s", path);
}
