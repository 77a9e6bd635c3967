#include "libcommon/base/io/shared_file.h"

#include "libcommon/base/io/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>

bool shared_file_create(const char *path, uint64_t size, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_from_errno(err, "cannot write %s", path);
    // Where fallocate is not supported, a lack of space shows at a later write.
    if (size && fallocate(fd, 0, 0, (off_t)size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || ftruncate(fd, (off_t)size) != 0))
        return error_from_errno(err, "cannot write %ju bytes to %s", (uintmax_t)size, path);
    return true;
}

bool shared_file_open(struct shared_file *file, const char *path, int access, struct error *err)
{
    file->fd = open(path, access | O_CLOEXEC);
    if (file->fd < 0)
        return error_from_errno(err, "cannot open %s", path);
    file->path = g_strdup(path);
    file->failure = 0;
    return true;
}

void shared_file_close(struct shared_file *file)
{
    if (file->path)
        close(file->fd);
    g_clear_pointer(&file->path, g_free);
}

static size_t note_progress(struct shared_file *file, ssize_t result)
{
    if (result == 0 || (result < 0 && errno != EINTR))
        file->failure = result ? errno : EIO;
    return MAX(result, 0);
}

bool shared_file_write(struct shared_file *file, const void *bytes, size_t size, uint64_t at)
{
    for (size_t done = 0; done < size && !file->failure;)
        done += note_progress(
            file, pwrite(file->fd, (const char *)bytes + done, size - done, (off_t)(at + done)));
    return !file->failure;
}

bool shared_file_read(struct shared_file *file, void *bytes, size_t size, uint64_t at)
{
    for (size_t done = 0; done < size && !file->failure;)
        done += note_progress(
            file, pread(file->fd, (char *)bytes + done, size - done, (off_t)(at + done)));
    return !file->failure;
}

bool shared_file_check(const struct shared_file *file, struct error *err)
{
    return !file->failure ||
           error_set(err, "cannot write %s: %s", file->path, g_strerror(file->failure));
}

bool shared_file_finish(struct shared_file *file, struct error *err)
{
    if (close(file->fd) != 0 && !file->failure)
        file->failure = errno;
    bool written = shared_file_check(file, err);
    g_clear_pointer(&file->path, g_free);
    return written;
}
