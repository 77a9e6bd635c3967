// Signal-safe.
#include "hpcrun/settings/program.h"

#include "hpcrun/settings/variables.h"
#include "libcommon/primitives/build_id.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { INTERPRETERS_MAX = 4, FIRST_BYTES = 256 }; // both as in the kernel
enum { SEGMENTS_MAX = 32, DYNAMIC_ENTRIES_MAX = 128, NOTES_MAX = 512 };

static bool is_program(const char *path, struct stat *status)
{
    return RAW_SYSCALL(newfstatat, AT_FDCWD, path, status, 0) == 0 && S_ISREG(status->st_mode) &&
           RAW_SYSCALL(faccessat, AT_FDCWD, path, X_OK) == 0;
}

bool program_find(const char *name, char path[static PATH_MAX])
{
    const char *search = strchr(name, '/') ? "" : variable_find(environ, "PATH");
    for (const char *folder = search ? search : "/bin:/usr/bin";; folder++) {
        size_t length = strcspn(folder, ":");
        if (length < PATH_MAX) {
            struct text rest = text_over(mempcpy(path, folder, length), PATH_MAX - length);
            TEXT_ADD(&rest, length ? "/" : "", name);
            if (!rest.overflowed && is_program(path, &(struct stat){0}))
                return true;
        }
        folder += length;
        if (!*folder)
            return false;
    }
}

static bool changes_privileges(const char *path, const struct stat *status)
{
    uid_t user = RAW_SYSCALL(getuid);
    return ((status->st_mode & S_ISUID) && status->st_uid != user) ||
           ((status->st_mode & S_ISGID) && status->st_gid != RAW_SYSCALL(getgid)) ||
           (user != 0 && RAW_SYSCALL(getxattr, path, "security.capability", NULL, 0) > 0);
}

struct elf_file {
    int fd;
    size_t segment_count;
    Elf64_Phdr segments[SEGMENTS_MAX];
};

// The file offset of the first segment of that type, or of `elf_addr` in a loaded one; or -1.
static int64_t find_offset(const struct elf_file *file, uint32_t type, uint64_t elf_addr)
{
    for (const Elf64_Phdr *at = file->segments; at < file->segments + file->segment_count; at++) {
        uint64_t inside = type == PT_LOAD ? elf_addr - at->p_vaddr : 0;
        if (at->p_type == type && inside < at->p_filesz)
            return (int64_t)(at->p_offset + inside);
    }
    return -1;
}

// AddressSanitizer's runtime has to be the first library that a program names.
static bool links_asan(const struct elf_file *file)
{
    Elf64_Dyn entries[DYNAMIC_ENTRIES_MAX] = {0};
    RAW_SYSCALL(pread64, file->fd, entries, sizeof entries, find_offset(file, PT_DYNAMIC, 0));
    char name[32] = "";
    for (size_t i = 1; i < DYNAMIC_ENTRIES_MAX && entries[0].d_tag == DT_NEEDED; i++)
        if (entries[i].d_tag == DT_STRTAB && !*name)
            RAW_SYSCALL(pread64, file->fd, name, sizeof name - 1,
                        find_offset(file, PT_LOAD, entries[i].d_un.d_ptr + entries[0].d_un.d_val));
    return strstr(name, "libasan.") || strstr(name, "libclang_rt.asan");
}

// Go starts programs without libc.
static bool is_go(const struct elf_file *file)
{
    for (const Elf64_Phdr *at = file->segments; at < file->segments + file->segment_count; at++) {
        char notes[NOTES_MAX];
        long size = at->p_type == PT_NOTE
                        ? RAW_SYSCALL(pread64, file->fd, notes, MIN(at->p_filesz, sizeof notes),
                                      at->p_offset)
                        : 0;
        if (size > 0 && notes_are_of_go(cursor_over(notes, size), at->p_align))
            return true;
    }
    return false;
}

static struct obstacle elf_obstacle(const char *path, int fd, const Elf64_Ehdr *elf)
{
    if (elf->e_ident[EI_CLASS] == ELFCLASS32)
        return (struct obstacle){" is a 32-bit program and runs unmeasured: build it for 64 bits",
                                 PRELOADS_REFUSED};
    struct elf_file file = {.fd = fd, .segment_count = MIN(elf->e_phnum, SEGMENTS_MAX)};
    RAW_SYSCALL(pread64, fd, file.segments, sizeof file.segments, elf->e_phoff);
    char loader[FIRST_BYTES] = "";
    RAW_SYSCALL(pread64, fd, loader, sizeof loader - 1, find_offset(&file, PT_INTERP, 0));
    const char *name = base_name(*loader ? loader : path);
    if (strncmp(name, "ld-musl", strlen("ld-musl")) == 0)
        return (struct obstacle){" is linked with musl and runs unmeasured: link it with glibc",
                                 PRELOADS_REFUSED};
    if (!*loader && strncmp(name, "ld-", 3) != 0 && strcmp(name, "ld.so") != 0)
        return (struct obstacle){
            .words = " is statically linked and runs unmeasured: link it dynamically",
            .preloads = PRELOADS_PASSED_ON};
    return (struct obstacle){.preloads = links_asan(&file) ? PRELOADS_BEFORE_ASAN
                                         : is_go(&file)    ? PRELOADS_PASSED_ON
                                                           : PRELOADS_TAKEN};
}

static struct obstacle obstacle(const char *path, int interpreters)
{
    struct stat status = {0};
    if (interpreters > INTERPRETERS_MAX || !is_program(path, &status))
        return (struct obstacle){0};
    union {
        Elf64_Ehdr elf;
        char text[FIRST_BYTES + 1];
    } start = {.text = ""};
    struct obstacle found = {0};
    long fd = RAW_SYSCALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        RAW_SYSCALL(read, fd, &start, FIRST_BYTES);
        if (memcmp(start.text, ELFMAG, SELFMAG) == 0)
            found = elf_obstacle(path, fd, &start.elf);
        RAW_SYSCALL(close, fd);
    }
    if (memcmp(start.text, "#!", 2) == 0) {
        char *interpreter = start.text + 2 + strspn(start.text + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = '\0';
        return obstacle(interpreter, interpreters + 1);
    }
    if (changes_privileges(path, &status))
        found.words =
            " is setuid, setgid or has capabilities, and runs unmeasured: run a plain copy";
    return found;
}

struct obstacle program_obstacle(const char *path)
{
    return obstacle(path, 0);
}
