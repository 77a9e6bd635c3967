// Signal-safe.
#include "hpcrun/settings/program.h"

#include "hpcrun/settings/variables.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { INTERPRETERS_MAX = 4, FIRST_BYTES = 256 }; // both as in the kernel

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

static bool is_static(int fd, const Elf64_Ehdr *elf)
{
    for (size_t i = 0; i < elf->e_phnum; i++) {
        Elf64_Phdr segment = {0};
        long size =
            RAW_SYSCALL(pread64, fd, &segment, sizeof segment, elf->e_phoff + i * elf->e_phentsize);
        if (size != sizeof segment || segment.p_type == PT_INTERP)
            return false;
    }
    return true;
}

static const char *elf_obstacle(const char *path, int fd, const Elf64_Ehdr *elf)
{
    if (elf->e_ident[EI_CLASS] == ELFCLASS32)
        return " is a 32-bit program and runs unmeasured: build it for 64 bits";
    bool is_loader = strncmp(base_name(path), "ld-", 3) == 0 || !strcmp(base_name(path), "ld.so");
    if (!is_loader && is_static(fd, elf))
        return " is statically linked and runs unmeasured: link it dynamically";
    return NULL;
}

static const char *obstacle(const char *path, int interpreters)
{
    struct stat status = {0};
    if (interpreters > INTERPRETERS_MAX || !is_program(path, &status))
        return NULL;
    union {
        Elf64_Ehdr elf;
        char text[FIRST_BYTES + 1];
    } start = {.text = ""};
    const char *found = NULL;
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
        return " is setuid, setgid or has capabilities, and runs unmeasured: run a plain copy";
    return found;
}

const char *program_obstacle(const char *path)
{
    return obstacle(path, 0);
}
