// A descriptor keeps the name that it was opened by. The kernel names any other at its first use.
#include "hpcrun/sources/io/file_names.h"

#include "hpcrun/sources/io/io.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/recording.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "libcommon/primitives/signal_safe.h"

// Up to these numbers of names, a new one is kept as it is, without the numbers in its last part,
// or as its folder without numbers.
enum { WHOLE_MAX = 4096, NUMBERED_MAX = WHOLE_MAX + 1024, FOLDER_MAX = NUMBERED_MAX + 1024 };
enum { NAME_SLOTS = 16384, DESCRIPTOR_MAX = 1 << 16 };

static struct known_name {
    _Atomic uint64_t hash;
    _Atomic uint32_t file;
} names[NAME_SLOTS];
static atomic_uint name_count;

static _Atomic uint32_t by_descriptor[DESCRIPTOR_MAX];
static atomic_uint descriptor_end; // Those from here on are all 0.

// 0 if the name is new and there are `most` already.
static uint32_t number_name(const char *name, unsigned most)
{
    uint64_t hash = hash_string(0, name) | 1;
    for (uint64_t i = hash >> 1;; i++) {
        struct known_name *slot = &names[i % NAME_SLOTS];
        uint64_t found = slot->hash;
        if (!found && name_count >= most)
            return 0;
        if (!found && atomic_compare_exchange_strong(&slot->hash, &found, hash))
            name_count++;
        else if (found != hash)
            continue;
        if (!slot->file)
            slot->file = recording_add_function(&(struct logical_function){.name = name});
        return slot->file;
    }
}

static void mask_numbers(char *text)
{
    for (const char *from = text; (*text = *from); text++) {
        size_t digits = strspn(from, "0123456789");
        from += digits ?: 1;
        if (digits)
            *text = '*';
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// What has no path worth a name of its own. MPI's start reads thousands of files in /sys.
static const char *label_of(const char *name)
{
    if (starts_with(name, "/proc/") || starts_with(name, "/sys/"))
        return "<proc and sys>";
    if (starts_with(name, "pipe:"))
        return "<pipes>";
    if (starts_with(name, "socket:"))
        return "<sockets>";
    return *name == '/' ? NULL : "<other descriptors>";
}

// `name` may be changed, and has room for one more byte.
static uint32_t number_or_fold(char *name)
{
    const char *label = label_of(name);
    uint32_t file = label ? number_name(label, UINT_MAX) : number_name(name, WHOLE_MAX);
    if (file || label)
        return file;
    char *last_part = strrchr(name, '/') + 1;
    mask_numbers(last_part);
    if ((file = number_name(name, NUMBERED_MAX)))
        return file;
    memcpy(last_part, "*", sizeof "*");
    mask_numbers(name);
    return number_name(name, FOLDER_MAX) ?: number_name("<other files>", UINT_MAX);
}

static void read_name(int fd, char name[static PATH_MAX])
{
    char link[48];
    struct text text = text_over(link, sizeof link);
    TEXT_ADD(&text, "/proc/thread-self/fd/");
    text_add_number(&text, (unsigned)fd, 10, 1);
    long length = fd == AT_FDCWD ? RAW_SYSCALL(getcwd, name, PATH_MAX)
                                 : RAW_SYSCALL(readlinkat, AT_FDCWD, link, name, PATH_MAX);
    name[length > 0 ? length : 0] = '\0';
}

// Leaves out empty parts and ".". Only the file system could say where ".." leads.
static void append_path(char name[static PATH_MAX], const char *path)
{
    size_t length = strcmp(name, "/") == 0 ? 0 : strlen(name);
    for (size_t part; *(path += strspn(path, "/")); path += part) {
        part = strcspn(path, "/");
        if ((part == 1 && *path == '.') || length + 1 + part > PATH_MAX)
            continue;
        name[length++] = '/';
        memcpy(name + length, path, part);
        name[length += part] = '\0';
    }
}

uint32_t file_of_call(struct thread *thread, int fd, const char *path)
{
    bool has_path = path && *path;
    uint32_t file = !has_path && (unsigned)fd < DESCRIPTOR_MAX ? by_descriptor[fd] : 0;
    if (file)
        return file;
    if (!thread->sources[SOURCE_IO]) // The caller's stack may be small.
        thread->sources[SOURCE_IO] = arena_allocate(&thread->arena, PATH_MAX + 2);
    char *name = thread->sources[SOURCE_IO];
    if (!name)
        return 0;
    if (has_path && *path == '/')
        memcpy(name, "/", sizeof "/");
    else
        read_name(fd, name);
    if (has_path)
        append_path(name, path);
    bool is_open = !has_path && *name;
    file = number_or_fold(name);
    if (is_open)
        file_remember(fd, file);
    return file;
}

void file_remember(int fd, uint32_t file)
{
    // The child of vfork has our memory, but descriptors of its own.
    if ((unsigned)fd >= DESCRIPTOR_MAX || !process_owns_state())
        return;
    for (unsigned end = descriptor_end; end <= (unsigned)fd;)
        atomic_compare_exchange_weak(&descriptor_end, &end, fd + 1);
    by_descriptor[fd] = file;
}

void hpcrun_io_forget_range(unsigned first, unsigned last)
{
    for (unsigned fd = first, end = descriptor_end; fd <= last && fd < end; fd++)
        atomic_store_explicit(&by_descriptor[fd], 0, memory_order_relaxed);
}
