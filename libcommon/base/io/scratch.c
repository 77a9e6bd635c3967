#include "libcommon/base/io/scratch.h"

#include "libcommon/base/io/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, REMOVAL_ATTEMPTS = 100, ABANDONED_AFTER_SECONDS = 7 * 24 * 3600 };

static GMutex lock;
static GPtrArray *live_paths;
static sem_t signalled;
static volatile sig_atomic_t fatal_signal;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

// After a signal, other threads may still be adding files, so one pass is not always enough.
static void remove_tree(const char *path)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && access(path, F_OK) == 0; attempt++)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void on_fatal_signal(int signo)
{
    fatal_signal = signo;
    sem_post(&signalled);
}

// Call with the lock held; it is never released, so nothing is published afterwards.
static void remove_live_paths(void)
{
    for (guint i = 0; i < live_paths->len; i++)
        remove_tree(live_paths->pdata[i]);
}

static void clean_up_and_die(void)
{
    remove_live_paths();
    signal(fatal_signal, SIG_DFL);
    kill(getpid(), fatal_signal);
    for (;;)
        pause();
}

// A handler cannot walk a folder, so a thread does it.
static void *await_signal(void *unused)
{
    while (sem_wait(&signalled) != 0)
        continue;
    g_mutex_lock(&lock);
    clean_up_and_die();
    return unused;
}

// Libraries call exit() when they run out of threads or memory.
static void clean_up_at_exit(void)
{
    if (g_mutex_trylock(&lock))
        remove_live_paths();
}

static void watch_signals(void)
{
    atexit(clean_up_at_exit);
    live_paths = g_ptr_array_new();
    sem_init(&signalled, 0, 0);
    g_thread_unref(g_thread_new("scratch", await_signal, NULL));
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction old, ours = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESTART};
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &ours, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); // A file size limit then fails the write, which is reported.
}

// Tells the hosts and containers apart in which a process id could be meant.
static unsigned process_space(void)
{
    struct stat status = {0};
    stat("/proc/self/ns/pid", &status);
    return g_str_hash(g_get_host_name()) * 31 + (unsigned)status.st_ino;
}

// `tail` is what follows the prefix in its name.
static bool is_abandoned(const char *path, const char *tail)
{
    struct stat status;
    if (!g_regex_match_simple("^[0-9a-f]{8}-[0-9]{1,9}-[[:alnum:]]{6}$", tail, 0, 0) ||
        lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    char *pid;
    if (strtoul(tail, &pid, 16) != process_space())
        return time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS;
    return kill((pid_t)strtol(pid + 1, NULL, 10), 0) != 0 && errno == ESRCH;
}

static void remove_abandoned(const char *prefix)
{
    g_autofree char *parent = g_path_get_dirname(prefix), *start = g_path_get_basename(prefix);
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (g_str_has_prefix(name, start) && is_abandoned(path, name + strlen(start)))
            remove_tree(path);
    }
}

char *scratch_create(const char *prefix, bool folder, struct audience audience, struct error *err)
{
    HOLD(&lock);
    if (!live_paths)
        watch_signals();
    if (folder)
        remove_abandoned(prefix);
    g_autofree char *path = g_strdup_printf("%s%08x-%d-XXXXXX", prefix, process_space(), getpid());
    int fd =
        folder ? -1
               : g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, audience_initial_mode(audience, 0666));
    if (folder ? !g_mkdtemp_full(path, audience_initial_mode(audience, 0777)) : fd < 0) {
        int cause = errno;
        g_autofree char *parent = g_path_get_dirname(prefix);
        error_set(err, "cannot write in %s: %s", parent, g_strerror(cause));
        return NULL;
    }
    if (!folder)
        close(fd);
    audience_apply(audience, path);
    g_ptr_array_add(live_paths, path);
    return g_steal_pointer(&path);
}

static void forget(char *path)
{
    g_ptr_array_remove_fast(live_paths, path);
    g_free(path);
}

void scratch_remove(char *path)
{
    if (!path)
        return;
    HOLD(&lock);
    if (fatal_signal)
        clean_up_and_die();
    remove_tree(path);
    forget(path);
}

// rename() does not replace a folder that has contents, and network file systems cannot exchange.
static bool replace_folder(const char *path, const char *final_path)
{
    if (renameat2(AT_FDCWD, path, AT_FDCWD, final_path, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(path, "-old", NULL);
    if (rename(final_path, aside) != 0)
        return false;
    if (rename(path, final_path) != 0) {
        rename(aside, final_path);
        return false;
    }
    remove_tree(aside);
    return true;
}

bool scratch_publish(char *path, const char *final_path, struct error *err)
{
    HOLD(&lock);
    if (fatal_signal)
        clean_up_and_die();
    bool published = rename(path, final_path) == 0 ||
                     ((errno == ENOTEMPTY || errno == EEXIST) && replace_folder(path, final_path));
    if (!published)
        error_from_errno(err, "cannot write %s", final_path);
    remove_tree(path);
    forget(path);
    return published;
}
