#include "hpcrun/sources/perf/kernel.h"

#include "hpcrun/sources/perf/kernel_layout.h"
#include "libcommon/recording/recording.h"

#include <inttypes.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

// The list is written through stdio, which would meet a lower RLIMIT_FSIZE with SIGXFSZ.
enum { SYMBOLS_SIZE_MAX = 64 << 20 };
// Left to itself, stdio takes a system call for each KiB of /proc.
enum { BUFFER_SIZE = 64 << 10 };

static uint32_t module;
static struct kernel_layout layout;

struct symbol {
    char line[1024];
    uint64_t address;
    const char *rest; // " T name\n"
};

// Code that the kernel generates lies elsewhere on each host.
static bool is_generated(const struct symbol *symbol)
{
    return strstr(symbol->rest, "\t[bpf]") || strstr(symbol->rest, "\t[__builtin__");
}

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
    // Whoever makes the temporary file does the work. A list that was cut short would give wrong
    // names.
    char temporary[PATH_MAX + 8];
    snprintf(temporary, sizeof temporary, "%s.part", path);
    FILE *saved = access(path, F_OK) == 0 ? NULL : fopen(temporary, "wxe");
    if (!saved)
        return;
    static char buffer[BUFFER_SIZE];
    setvbuf(saved, buffer, _IOFBF, sizeof buffer);
    do {
        uint64_t place = kernel_layout_place(&layout, symbol->address);
        if (place != KERNEL_NOWHERE && !is_generated(symbol))
            fprintf(saved, "%" PRIx64 "%s", place, symbol->rest);
    } while (next_function(symbols, symbol));
    bool whole = !ferror(saved) && !ferror(symbols);
    if (fclose(saved) != 0 || !whole || rename(temporary, path) != 0)
        unlink(temporary);
}

static void read_layout(uint64_t text_start)
{
    struct utsname system;
    uname(&system);
    char build[sizeof system.release + sizeof system.version];
    snprintf(build, sizeof build, "%s %s", system.release, system.version);
    FILE *modules = fopen("/proc/modules", "re");
    kernel_layout_init(&layout, build, text_start, modules);
    if (modules)
        fclose(modules);
}

bool kernel_frames_start(const char *directory)
{
    FILE *symbols = fopen("/proc/kallsyms", "re");
    if (!symbols)
        return false;
    static char buffer[BUFFER_SIZE];
    setvbuf(symbols, buffer, _IOFBF, sizeof buffer);
    struct symbol first;
    if (next_function(symbols, &first) && first.address) {
        read_layout(first.address);
        char name[48], path[PATH_MAX];
        snprintf(name, sizeof name, "kernel_symbols/vmlinux.%016" PRIx64, layout.identity);
        snprintf(path, sizeof path, "%s/kernel_symbols", directory);
        if (access(path, F_OK) != 0)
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
        node =
            cct_child(tree, node, module, kernel_layout_place(&layout, frames[count] - is_caller));
    }
    return node;
}
