// A preload that lets libunwind walk the stack at each of hpcrun's samples. At exit it writes the
// paths to the file `oracle`, as traced_paths.c prints them.
#define UNW_LOCAL_ONLY
#include "libcommon/primitives/raw_syscall.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <libunwind.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CAPACITY = 1 << 22, DEEPEST = 1000 };

struct kernel_action {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long rest[3];
};
static struct kernel_action installed[NSIG];
static unw_word_t addresses[CAPACITY]; // each path ends with 0
static size_t used;
static volatile sig_atomic_t finished, walking;

static void walk(void *context)
{
    unw_cursor_t cursor;
    if (finished || used + DEEPEST >= CAPACITY ||
        unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME))
        return;
    int depth = 0;
    do {
        unw_get_reg(&cursor, UNW_REG_IP, &addresses[used]);
        addresses[used++] -= depth > 0;
    } while (++depth < DEEPEST && unw_step(&cursor) > 0);
    used++;
}

// libunwind's changes of the signal mask let samples in, until they are shut out again. That
// bypasses syscall(), through which hpcrun keeps its signal open.
static void walk_too(int number, siginfo_t *info, void *context)
{
    if (walking)
        return;
    walking = true;
    installed[number].handler(number, info, context);
    walk(context);
    RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, &(long){-1}, NULL, sizeof(long));
    walking = false;
}

// hpcrun answers sigaction() itself, so this goes to the kernel.
__attribute__((constructor)) static void wrap_handlers(void)
{
    unw_context_t context; // libunwind sets itself up at its first use
    unw_cursor_t cursor;
    unw_getcontext(&context);
    unw_init_local(&cursor, &context);
    unw_step(&cursor);
    for (int number = SIGRTMIN; number < NSIG; number++) {
        syscall(SYS_rt_sigaction, number, NULL, &installed[number], sizeof(long));
        struct kernel_action wrapped = installed[number];
        wrapped.handler = walk_too;
        if ((size_t)installed[number].handler > (size_t)SIG_IGN)
            syscall(SYS_rt_sigaction, number, &wrapped, NULL, sizeof(long));
    }
}

// dladdr reads a whole symbol table.
static const struct link_map *module_of(unw_word_t address)
{
    enum { PAGE = 4096, SLOTS = 4093 };
    static struct known {
        unw_word_t page;
        struct link_map *module;
    } cache[SLOTS];
    struct known *known = &cache[address / PAGE % SLOTS];
    Dl_info info;
    if (known->page != address / PAGE) {
        *known = (struct known){address / PAGE, NULL};
        dladdr1((void *)address, &info, (void **)&known->module, RTLD_DL_LINKMAP);
    }
    return known->module;
}

// libgcc's. Where there is no table, as for _init and _fini, libunwind guesses and skips callers.
const void *_Unwind_Find_FDE(void *address, void *bases[3]);

// Whether the path runs from the program's entry point and libc's call of main, through modules
// that are still there and have tables for it, and not through hpcrun.
static bool is_comparable(const unw_word_t *path, int depth, int start_up_frames)
{
    if (depth <= start_up_frames ||
        module_of(path[depth - start_up_frames]) != module_of(path[depth - 2]))
        return false;
    for (int i = 0; i < depth; i++) {
        const struct link_map *module = module_of(path[i]);
        if (!module || strstr(module->l_name, "libhpcrun") ||
            (i == depth - 1 && module->l_name[0]) ||
            !_Unwind_Find_FDE((void *)path[i], (void *[3]){0}))
            return false;
    }
    return true;
}

__attribute__((destructor)) static void write_paths(void)
{
    finished = true;
    int start_up_frames = strverscmp(gnu_get_libc_version(), "2.34") < 0 ? 2 : 3;
    FILE *out = fopen("oracle", "w");
    for (const unw_word_t *path = addresses; out && path < addresses + used;) {
        int depth = 0;
        while (path[depth])
            depth++;
        if (is_comparable(path, depth, start_up_frames)) {
            for (int i = 0; i < depth - start_up_frames; i++)
                fprintf(out, "%lx ", path[i] - module_of(path[i])->l_addr);
            fputc('\n', out);
        }
        path += depth + 1;
    }
    if (out)
        fclose(out);
}
