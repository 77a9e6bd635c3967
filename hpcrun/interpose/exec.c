// Starting other programs: they are measured too, or the user learns why not.
// Signal-safe, and safe after vfork.
#include "hpcrun/interpose/child_environment.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/runtime/sources.h"
#include "hpcrun/settings/program.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/text.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

// In the caller's frame.
#define COMPLETED(environment, preloads)                                                           \
    ({                                                                                             \
        size_t size = child_environment_size(environment, preloads);                               \
        size ? child_environment(environment, preloads, alloca(size)) : (environment);             \
    })

// Warns if the program cannot be measured.
static enum preloads examine(const char *name, bool search)
{
    char path[PATH_MAX];
    if (!settings.events.count || thread_is_inside() || (search && !program_find(name, path)))
        return PRELOADS_TAKEN;
    struct obstacle obstacle = program_obstacle(search ? path : name);
    if (obstacle.words)
        PROCESS_SAY("warning: ", name, obstacle.words);
    return obstacle.preloads;
}

static enum preloads examine_at(int folder, const char *name)
{
    if (folder == AT_FDCWD || *name == '/')
        return examine(name, false);
    char buffer[NAME_MAX + 64];
    struct text path = text_over(buffer, sizeof buffer);
    TEXT_ADD(&path, "/proc/self/fd/");
    text_add_number(&path, (unsigned)folder, 10, 1);
    TEXT_ADD(&path, *name ? "/" : "", name);
    return examine(buffer, false);
}

// The next program inherits the signal mask that this one believes it has.
static uint64_t reveal_mask(void)
{
    return thread_signals.hidden & ~signal_mask_change(SIG_BLOCK, thread_signals.hidden);
}

struct attempt {
    bool is_measured;
    uint64_t revealed;
};

static void switch_sources(bool on)
{
    struct thread *thread = thread_enter();
    if (thread && on)
        SOURCES_CALL(thread_start, thread);
    if (thread && !on)
        SOURCES_CALL(thread_stop, thread);
    sample_leave(thread);
}

static struct attempt begin_attempt(void)
{
    bool is_measured = process_is_measured();
    if (is_measured) {
        switch_sources(false); // A sample still pending would end the next program.
        process_expect_end(END_EXEC, 0);
    }
    return (struct attempt){is_measured, reveal_mask()};
}

static void survive(const struct attempt *attempt)
{
    int saved_errno = errno;
    signal_mask_change(SIG_UNBLOCK, attempt->revealed);
    if (attempt->is_measured) {
        process_survive();
        switch_sources(true);
    }
    errno = saved_errno;
}

// The rest of the scope may replace the program.
#define ATTEMPT_EXEC                                                                               \
    __attribute__((cleanup(survive), unused)) struct attempt attempt = begin_attempt()

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    enum preloads preloads = examine(path, false);
    ATTEMPT_EXEC;
    return NEXT(execve)(path, argv, COMPLETED(envp, preloads));
}

EXPORT int execvpe(const char *name, char *const argv[], char *const envp[])
{
    enum preloads preloads = examine(name, true);
    ATTEMPT_EXEC;
    return NEXT(execvpe)(name, argv, COMPLETED(envp, preloads));
}

EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    enum preloads preloads = examine_at(fd, "");
    ATTEMPT_EXEC;
    return NEXT(fexecve)(fd, argv, COMPLETED(envp, preloads));
}

EXPORT int execveat(int folder, const char *path, char *const argv[], char *const envp[], int flags)
{
    enum preloads preloads = examine_at(folder, path);
    ATTEMPT_EXEC;
    return NEXT_IF_ANY(execveat, folder, path, argv, COMPLETED(envp, preloads), flags);
}

EXPORT int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORT int execvp(const char *name, char *const argv[])
{
    return execvpe(name, argv, environ);
}

// The environment follows the arguments' NULL if `lists_environment`.
static int exec_listed(__typeof__(execve) *exec, const char *name, const char *first, va_list rest,
                       bool lists_environment)
{
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *argument = first; argument; argument = va_arg(counted, const char *))
        count++;
    va_end(counted);
    char *argv[count];
    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        argv[i] = va_arg(rest, char *);
    return exec(name, argv, lists_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_LISTED_EXEC(function, exec, lists_environment)                                      \
    EXPORT int function(const char *name, const char *first, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_listed(exec, name, first, rest, lists_environment);                      \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
DEFINE_LISTED_EXEC(execl, execve, false)
DEFINE_LISTED_EXEC(execle, execve, true)
DEFINE_LISTED_EXEC(execlp, execvpe, false)

#define DEFINE_SPAWN(function, search)                                                             \
    EXPORT int function(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,   \
                        const posix_spawnattr_t *attributes, char *const argv[],                   \
                        char *const envp[])                                                        \
    {                                                                                              \
        enum preloads preloads = examine(name, search);                                            \
        uint64_t revealed = reveal_mask();                                                         \
        int error = NEXT_OF_VERSION(function, "GLIBC_2.2.5", "GLIBC_2.15")(                        \
            pid, name, actions, attributes, argv, COMPLETED(envp, preloads));                      \
        signal_mask_change(SIG_UNBLOCK, revealed);                                                 \
        return error;                                                                              \
    }
DEFINE_SPAWN(posix_spawn, false)
DEFINE_SPAWN(posix_spawnp, true)
