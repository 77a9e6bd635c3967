#include "libcommon/binary/debuginfod.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/optional.h"
#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdatomic.h>

static atomic_bool has_failed;

#if HAVE_DEBUGINFOD
#include <elfutils/debuginfod.h>

enum { NOTE_EVERY_US = 3 * G_USEC_PER_SEC };

#define FUNCTIONS(X) X(begin) X(end) X(find_debuginfo) X(find_source) X(set_progressfn) X(get_url)
#define DECLARE(name) __typeof__(debuginfod_##name) *(name);
#define LOAD(name) &&(library.name = dlsym(handle, "debuginfod_" #name))

static struct {
    FUNCTIONS(DECLARE)
} library;

// Of the one transfer that runs at a time.
static struct transfer {
    const char *label;
    int64_t next_note_us;
} transfer;

// Linking it would load libcurl and some thirty libraries more at every start.
static bool load_library(void)
{
    void *handle = dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL);
    return handle FUNCTIONS(LOAD);
}

// Only the environment can set these, so it is done before there are threads. To cancel a transfer
// ourselves would make libdebuginfod remember the file as missing.
__attribute__((constructor)) static void set_default_limits(void)
{
    if (!g_getenv(DEBUGINFOD_VARIABLE))
        return;
    g_setenv("DEBUGINFOD_TIMEOUT", "10", FALSE);
    g_setenv("DEBUGINFOD_MAXTIME", "300", FALSE);
    g_setenv("DEBUGINFOD_RETRY_LIMIT", "0", FALSE);
}

static int on_progress(debuginfod_client *client, long done, long total)
{
    // Until a server answers there is no URL, and `done` does not count bytes.
    int64_t now_us = g_get_monotonic_time();
    if (!library.get_url(client) || done <= 0 ||
        progress_interrupt(transfer.label, done, MAX(total, 0)) || now_us < transfer.next_note_us)
        return 0;
    transfer.next_note_us = now_us + NOTE_EVERY_US;
    g_autofree char *size = total > 0 ? g_format_size(total) : NULL;
    g_autofree char *so_far = g_format_size(done);
    message_note("%s from debuginfod: %s%s%s", transfer.label, so_far, size ? " of " : "",
                 size ?: "");
    return 0;
}

// Returns why it failed, or NULL. A file that no server has is no failure.
static const char *download(const uint8_t *id, size_t id_size, const char *source,
                            const char *shown, char **path)
{
    debuginfod_client *client = library.begin || load_library() ? library.begin() : NULL;
    if (!client)
        return "libdebuginfod.so.1 cannot be loaded";
    // Sources are many and small, so only a slow one is mentioned.
    g_autofree char *label = g_strconcat("fetching ", shown, NULL);
    transfer = (struct transfer){label, source ? g_get_monotonic_time() + NOTE_EVERY_US : 0};
    progress_interrupt(label, 0, 0);
    library.set_progressfn(client, on_progress);
    int fd = source ? library.find_source(client, id, (int)id_size, source, path)
                    : library.find_debuginfo(client, id, (int)id_size, path);
    library.end(client);
    progress_interrupt(NULL, 0, 0);
    close_if_open(&fd);
    return fd >= 0 || fd == -ENOENT ? NULL : g_strerror(-fd);
}
#else
static const char *download(const uint8_t *id, size_t id_size, const char *source,
                            const char *shown, char **path)
{
    (void)id, (void)id_size, (void)source, (void)shown, (void)path;
    return NULL;
}
#endif

const char *debuginfod_fetch(const uint8_t *id, size_t id_size, const char *source,
                             const char *shown)
{
    static GMutex lock;
    static GHashTable *answers;
    const char *urls = g_getenv(DEBUGINFOD_VARIABLE) ?: "";
    if (!urls[strspn(urls, " ")] || id_size == 0)
        return NULL;
    HOLD(&lock);
    answers = answers ?: g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *encoded = g_base64_encode(id, id_size);
    g_autofree char *key = g_strconcat(encoded, source, NULL);
    char *path = NULL;
    if (g_hash_table_lookup_extended(answers, key, NULL, (void **)&path) || has_failed)
        return path;
    const char *failure = download(id, id_size, source, shown, &path);
    has_failed = failure;
    if (failure)
        message_warn("cannot fetch %s from debuginfod: %s; going on without the servers "
                     "in " DEBUGINFOD_VARIABLE,
                     shown, failure);
    g_hash_table_insert(answers, g_steal_pointer(&key), path);
    return path;
}

bool debuginfod_has_failed(void)
{
    return has_failed;
}
