#include "hpcrun/sources/perf/kernel.h"

#include "libcommon/guest/raw_syscall.h"
#include "libcommon/guest/recording/recording.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Modules may lie on either side of the kernel.
#define SAVED_TEXT_START UINT64_C(0xffff800000000000)

// The list is written through stdio, which would meet a lower RLIMIT_FSIZE with SIGXFSZ.
enum { SYMBOLS_SIZE_MAX = 64 << 20 };

static uint32_t module;
static uint64_t shift;

struct symbol {
    char line[1024];
    uint64_t address;
    const char *rest; // " T name\n"
};

static bool next_function(FILE *symbols, struct symbol *symbol)
{
    while (fgets_unlocked(symbol->line, sizeof symbol->line, symbols)) {
        char *rest;
        symbol->address = strtoull(symbol->line, &rest, 16);
        symbol->rest = rest;
        if (rest[0] == ' ' && rest[1] && strchr("tTwW", rest[1]))
            return true;
    }
    return false;
}

static void save_symbols(FILE *symbols, struct symbol *symbol, const char *path)
{
    struct rlimit size;
    if (getrlimit(RLIMIT_FSIZE, &size) != 0 || size.rlim_cur < SYMBOLS_SIZE_MAX)
        return;
    // Whoever makes the draft does the work. A list that was cut short would give wrong names.
    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.draft", path);
    FILE *saved = access(path, F_OK) == 0 ? NULL : fopen(draft, "wxe");
    if (!saved)
        return;
    do {
        fprintf(saved, "%" PRIx64 "%s", symbol->address + shift, symbol->rest);
    } while (next_function(symbols, symbol));
    bool whole = !ferror(saved) && !ferror(symbols);
    if (fclose(saved) != 0 || !whole || rename(draft, path) != 0)
        unlink(draft);
}

// Addresses change at each boot.
static void name_after_boot(char name[static 32])
{
    char boot_id[9] = "unknown";
    long fd =
        RAW_SYSCALL(openat, AT_FDCWD, "/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    RAW_SYSCALL(read, fd, boot_id, sizeof boot_id - 1);
    RAW_SYSCALL(close, fd);
    snprintf(name, 32, "kernel_symbols/vmlinux.%s", boot_id);
}

bool kernel_frames_start(const char *directory)
{
    FILE *symbols = fopen("/proc/kallsyms", "re");
    if (!symbols)
        return false;
    struct symbol first;
    if (next_function(symbols, &first) && first.address) {
        shift = SAVED_TEXT_START - first.address;
        char name[32], path[PATH_MAX];
        name_after_boot(name);
        snprintf(path, sizeof path, "%s/kernel_symbols", directory);
        mkdir(path, 0777);
        snprintf(path, sizeof path, "%s/%s", directory, name);
        save_symbols(symbols, &first, path);
        module = recording_add_module(name, &(struct module_identity){0}, name);
    }
    fclose(symbols);
    return module;
}

uint32_t kernel_frames_append(struct cct *tree, uint32_t node, const uint64_t *frames, size_t count)
{
    while (count-- > 0) {
        if (frames[count] >= PERF_CONTEXT_MAX)
            continue;
        bool is_caller = count > 0 && frames[count - 1] < PERF_CONTEXT_MAX;
        node = cct_child(tree, node, module, frames[count] + shift - is_caller);
    }
    return node;
}
