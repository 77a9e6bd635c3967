// Signal-safe.
#include "hpcrun/loader/origin.h"

#include "hpcrun/loader/path_text.h"
#include "hpcrun/loader/saved_image.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/map_files.h"
#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

static bool file_holds(long fd, uint64_t offset, const void *bytes, size_t size)
{
    uint8_t found[sizeof(Elf64_Ehdr)];
    return RAW_SYSCALL(pread64, fd, found, size, offset) == (long)size &&
           !memcmp(found, bytes, size);
}

bool origin_matches(const struct image *image, const char *path)
{
    long fd = RAW_SYSCALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fd != -ENOENT;
    bool matches = file_holds(fd, 0, image_header(image), sizeof(Elf64_Ehdr));
    uint64_t elf_addr = (uintptr_t)image->build_id - image->bias;
    const Elf64_Phdr *segment = image->build_id ? image_segment_at(image, elf_addr) : NULL;
    if (matches && segment)
        matches = file_holds(fd, elf_addr - segment->p_vaddr + segment->p_offset, image->build_id,
                             image->build_id_size);
    RAW_SYSCALL(close, fd);
    return matches;
}

static bool is_program(const struct image *image)
{
    return image->is_permanent && !image->name[0];
}

// Its first segment is mostly a mapping of its own.
static bool find_first_area(const struct image *image, struct memory_area *area)
{
    const Elf64_Phdr *first = image_segment(image, PT_LOAD, 0);
    uintptr_t end = first ? image->bias + first->p_vaddr + first->p_filesz : 0;
    return memory_map_find_file(image->start, roundup(end, (uintptr_t)getpagesize()), area) ||
           memory_map_find(image->start, area);
}

// The kernel's list of mappings spells a newline as \012, and marks a deleted file by a suffix. A
// file's own name can hold either.
static void correct_path(const struct image *image, struct memory_area *area)
{
    if (strchr(area->path, '\\'))
        memory_map_find_file(area->start, area->end, area);
    if (area->is_deleted && PATH_JOIN(area->buffer, area->path, " (deleted)") &&
        RAW_SYSCALL(faccessat, AT_FDCWD, area->buffer, F_OK) == 0 &&
        origin_matches(image, area->buffer))
        area->is_deleted = !PATH_JOIN(area->path, area->buffer);
}

// Code that was moved to huge pages has lost its file's name, which its data still has.
static bool find_named_area(const struct image *image, struct memory_area *area)
{
    if (find_first_area(image, area) && area->path[0] == '/')
        return true;
    const Elf64_Phdr *data = image_segment(image, PT_LOAD, PF_W);
    return data && memory_map_find(image->bias + data->p_vaddr, area) && area->path[0] == '/';
}

static void find_path(const struct image *image, struct memory_area *area)
{
    if (image_is_vdso(image)) {
        PATH_JOIN(area->path, "[vdso]");
    } else if (!find_named_area(image, area)) {
        // Without /proc, the loader's word has to do.
        memset(area, 0, sizeof *area);
        PATH_JOIN(area->path, image->name);
        if (is_program(image))
            RAW_SYSCALL(readlinkat, AT_FDCWD, "/proc/self/exe", area->path, sizeof area->path - 1);
    } else {
        correct_path(image, area);
    }
}

static bool leads_to(const struct image *image, struct origin *origin)
{
    return RAW_SYSCALL(newfstatat, AT_FDCWD, origin->source, &origin->status, 0) == 0 &&
           origin_matches(image, origin->source);
}

// The last way is open only to privileged users.
static bool find_source(const struct image *image, struct origin *origin)
{
    const struct memory_area *area = &origin->area;
    char *source = origin->source;
    return (!area->is_deleted && PATH_JOIN(source, area->path) && leads_to(image, origin)) ||
           (is_program(image) && PATH_JOIN(source, "/proc/self/exe") && leads_to(image, origin)) ||
           (map_file_link(source, area->start, area->end) && leads_to(image, origin));
}

void origin_find(const struct image *image, struct origin *origin)
{
    struct module_identity *identity = &origin->identity;
    find_path(image, &origin->area);
    if (!image_is_vdso(image) && find_source(image, origin)) {
        identity->size = origin->status.st_size;
        identity->modified_ns = timespec_to_ns(&origin->status.st_mtim);
    } else {
        // The saved image gets a time that tells it from other files that had its path.
        origin->source[0] = '\0';
        identity->size = saved_image_size(image);
        identity->modified_ns = (int64_t)(origin->area.inode % INT32_MAX) * NS_PER_SECOND;
    }
    identity->build_id_size = image->build_id_size;
    if (image->build_id)
        memcpy(identity->build_id, image->build_id, image->build_id_size);
}
