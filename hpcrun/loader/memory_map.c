// Signal-safe.
#include "hpcrun/loader/memory_map.h"

#include "hpcrun/loader/readable.h"
#include "libcommon/primitives/map_files.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <fcntl.h>
#include <string.h>

#include "libcommon/primitives/signal_safe.h"

static void skip_field(const char **text)
{
    while (**text && *(*text)++ != ' ')
        ;
}

// Huge pages are listed as a deleted file, whether the kernel or libhugetlbfs made that up.
static bool names_huge_pages(const char *path)
{
    return strstr(path, "/anon_hugepage (deleted)") || strstr(path, "/libhugetlbfs.tmp.");
}

static void take_path(const char *path, struct memory_area *area)
{
    static const char mark[] = " (deleted)";
    while (*path == ' ')
        path++;
    if (names_huge_pages(path))
        path = "";
    size_t length = strnlen(path, sizeof area->path - 1), mark_length = sizeof mark - 1;
    area->is_deleted =
        length > mark_length && !memcmp(path + length - mark_length, mark, mark_length);
    length -= area->is_deleted ? mark_length : 0;
    memcpy(area->path, path, length);
    area->path[length] = '\0';
}

// The first area that reaches past the address, or else whose path has that ending.
struct wanted {
    uintptr_t address;
    const char *ending;
};

// "START-END PERMISSIONS OFFSET DEVICE INODE PATH". True once the area has been reached.
static bool take_line(const char *line, struct wanted wanted, struct memory_area *area)
{
    area->start = text_read_number(&line, 16);
    area->end = text_read_number(&line, 16);
    while (*line == ' ')
        line++;
    bool is_code = !strncmp(line, "r-x", strlen("r-x"));
    skip_field(&line);
    uint64_t offset = text_read_number(&line, 16);
    skip_field(&line);
    uint64_t inode = text_read_number(&line, 10);
    inode = names_huge_pages(line) ? 0 : inode;
    // A program may put a copy of its code on huge pages, and the ELF header with it.
    bool is_copied_start = !inode && is_code && is_elf_header(area->start);
    if ((inode && offset == 0) || is_copied_start)
        area->file_start = area->start;
    else if (inode && area->inode && inode != area->inode)
        area->file_start = 0;
    if (inode || is_copied_start)
        area->inode = inode;
    const char *ending = wanted.ending ? strstr(line, wanted.ending) : NULL;
    if (wanted.ending ? !ending || ending[strlen(wanted.ending)] : area->end <= wanted.address)
        return false;
    take_path(line, area);
    return true;
}

static bool search_listing(const char *listing, struct wanted wanted, struct memory_area *area)
{
    long fd = RAW_SYSCALL(openat, AT_FDCWD, listing, O_RDONLY | O_CLOEXEC), count;
    if (fd < 0)
        return false;
    area->file_start = area->inode = 0;
    bool reached = false;
    size_t held = 0;
    while (!reached &&
           (count = RAW_SYSCALL(read, fd, area->buffer + held, sizeof area->buffer - held)) > 0) {
        char *line = area->buffer, *end = line + held + count, *newline;
        for (; !reached && (newline = memchr(line, '\n', end - line)); line = newline + 1) {
            *newline = '\0';
            reached = take_line(line, wanted, area);
        }
        held = end - line;
        memmove(area->buffer, line, held);
    }
    RAW_SYSCALL(close, fd);
    return reached;
}

static bool search(struct wanted wanted, struct memory_area *area)
{
    // The first is empty once the main thread has left; the second is unknown to emulators.
    return search_listing("/proc/self/maps", wanted, area) ||
           search_listing("/proc/thread-self/maps", wanted, area);
}

bool memory_map_find(uintptr_t address, struct memory_area *area)
{
    return search((struct wanted){.address = address}, area) && area->start <= address;
}

bool memory_map_find_named(const char *ending, struct memory_area *area)
{
    return search((struct wanted){.ending = ending}, area);
}

bool memory_map_find_file(uintptr_t start, uintptr_t end, struct memory_area *area)
{
    char link[MAP_FILE_LINK_SIZE];
    long length =
        RAW_SYSCALL(readlinkat, AT_FDCWD, map_file_link(link, start, end), area->buffer, PATH_MAX);
    if (length <= 0)
        return false;
    area->buffer[length] = '\0';
    take_path(area->buffer, area);
    area->start = start;
    area->end = end;
    return !area->is_deleted;
}
