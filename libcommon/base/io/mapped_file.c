#include "libcommon/base/io/mapped_file.h"

#include "libcommon/base/io/cleanup.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

bool mapped_file_open(struct mapped_file *file, const char *path, struct error *err)
{
    *file = (struct mapped_file){0};
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return error_from_errno(err, "cannot open %s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(err, "%s is %s", path,
                         S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    if (status.st_size == 0)
        return true;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return error_from_errno(err, "cannot map %s", path);
    *file = (struct mapped_file){bytes, (size_t)status.st_size};
    return true;
}

void mapped_file_close(struct mapped_file *file)
{
    if (file->bytes)
        munmap((void *)file->bytes, file->size);
    *file = (struct mapped_file){0};
}
