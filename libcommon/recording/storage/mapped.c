// The file as a shared mapping. It grows by its path and through the mapping itself: a descriptor,
// however brief, could be closed and reused by another of the program's threads.
// Signal-safe.
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/map_files.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/recording/storage/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static char *file_path;
static uint64_t file_size;

// Each mapping has one page more than its segment: the seed of the next.
static int open_mapping(int fd, char *path, struct segment *first)
{
    file_path = path;
    file_size = 0;
    long bytes = RAW_SYSCALL(mmap, NULL, first->size + getpagesize(), PROT_READ | PROT_WRITE,
                             MAP_SHARED, fd, 0);
    first->bytes = (uint8_t *)bytes;
    return raw_failed(bytes) ? -bytes : 0;
}

static int extend(const struct segment *last, struct segment *next)
{
    if (!address_space_take(next->size))
        return ENOMEM;
    long bytes = RAW_SYSCALL(mremap, last->bytes + last->size, getpagesize(),
                             next->size + getpagesize(), MREMAP_MAYMOVE);
    next->bytes = (uint8_t *)bytes;
    return raw_failed(bytes) ? -bytes : 0;
}

// The first store to a page binds its block. Made by the kernel, it fails where ours would raise
// SIGBUS.
static bool bind_pages(uint8_t *pages, size_t size)
{
    long result = RAW_SYSCALL(madvise, pages, size, MADV_POPULATE_WRITE);
    if (result != -EINVAL) // as it is before Linux 5.14
        return result == 0;
    for (size_t offset = 0; offset < size; offset += getpagesize()) {
        if (RAW_SYSCALL(clock_getres, CLOCK_MONOTONIC, pages + offset) != 0)
            return false;
        *(struct timespec *)(pages + offset) = (struct timespec){0};
    }
    return true;
}

// The kernel names the file behind each mapping. Protecting the seed page makes one of known
// bounds.
static bool follow_moved_file(const struct segment *segment)
{
    uint8_t *seed = segment->bytes + segment->size;
    char link[MAP_FILE_LINK_SIZE];
    map_file_link(link, (uintptr_t)seed, (uintptr_t)seed + getpagesize());
    RAW_SYSCALL(mprotect, seed, getpagesize(), PROT_READ);
    long length = RAW_SYSCALL(readlinkat, AT_FDCWD, link, file_path, PATH_MAX - 1);
    RAW_SYSCALL(mprotect, seed, getpagesize(), PROT_READ | PROT_WRITE);
    if (length > 0)
        file_path[length] = '\0';
    return length > 0;
}

static int lengthen(const struct segment *segment, uint64_t size)
{
    if (size <= file_size)
        return 0;
    long result = RAW_SYSCALL(truncate, file_path, size);
    if (result == -ENOENT && follow_moved_file(segment))
        result = RAW_SYSCALL(truncate, file_path, size);
    if (result == 0)
        file_size = size;
    return -result;
}

static int reserve(const struct segment *segment, uint64_t from, uint64_t to)
{
    int error = lengthen(segment, to);
    if (error)
        return error;
    return bind_pages(segment->bytes + (from - segment->offset), to - from) ? 0 : ENOSPC;
}

static void release(struct stored_chunk *chunk)
{
    RAW_SYSCALL(madvise, chunk, sizeof *chunk + chunk->size, MADV_DONTNEED);
}

static void abandon(const struct segment *segment)
{
    RAW_SYSCALL(mmap, segment->bytes, segment->size, PROT_READ | PROT_WRITE,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

const struct storage_backend mapped_backend = {
    .open = open_mapping,
    .extend = extend,
    .reserve = reserve,
    .lengthen = lengthen,
    .release = release,
    .abandon = abandon,
};
