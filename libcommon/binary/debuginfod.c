#include "libcommon/binary/debuginfod.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/optional.h"
#include "libcommon/messages/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdatomic.h>

static atomic_bool has_failed;

#if HAVE_DEBUGINFOD
#include <elfutils/debuginfod.h>

enum { SILENCE_SECONDS = 10, LIMIT_SECONDS = 300, NOTE_EVERY_SECONDS = 3 };

#define FUNCTIONS(X) X(begin) X(end) X(find_debuginfo) X(find_source) X(set_progressfn) X(get_url)
#define DECLARE(name) __typeof__(debuginfod_##name) *(name);
#define LOAD(name) &&(library.name = dlsym(handle, "debuginfod_" #name))

static struct {
    FUNCTIONS(DECLARE)
} library;

// Of the one transfer that runs at a time.
static struct transfer {
    const char *shown;
    int64_t started_us, heard_us, noted_us;
    long bytes;
    bool is_overdue;
} transfer;

// Linking it would load libcurl and some thirty libraries more at every start.
static bool load_library(void)
{
    void *handle = dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL);
    return handle FUNCTIONS(LOAD);
}

// libdebuginfod enforces the limits that the user has set.
static bool has_passed(int64_t since_us, int seconds, const char *unless_variable)
{
    return !g_getenv(unless_variable) &&
           g_get_monotonic_time() - since_us > (int64_t)seconds * G_USEC_PER_SEC;
}

static int on_progress(debuginfod_client *client, long done, long total)
{
    int64_t now_us = g_get_monotonic_time();
    if (done != transfer.bytes)
        transfer.heard_us = now_us;
    transfer.bytes = done;
    const char *url = library.get_url(client); // NULL while it cleans its cache, or connects
    if (url && done > 0 && now_us - transfer.noted_us > NOTE_EVERY_SECONDS * G_USEC_PER_SEC) {
        transfer.noted_us = now_us;
        g_autofree char *size = total > 0 ? g_format_size(total) : NULL;
        g_autofree char *so_far = g_format_size(done);
        message_note("fetching %s from debuginfod: %s%s%s", transfer.shown, so_far,
                     size ? " of " : "", size ?: "");
    }
    transfer.is_overdue = has_passed(transfer.heard_us, SILENCE_SECONDS, "DEBUGINFOD_TIMEOUT") ||
                          has_passed(transfer.started_us, LIMIT_SECONDS, "DEBUGINFOD_MAXTIME");
    return transfer.is_overdue;
}

// Returns why it failed, or NULL. A file that no server has is no failure.
static const char *download(const uint8_t *id, size_t id_size, const char *source,
                            const char *shown, char **path)
{
    debuginfod_client *client = library.begin || load_library() ? library.begin() : NULL;
    if (!client)
        return "libdebuginfod.so.1 cannot be loaded";
    int64_t now_us = g_get_monotonic_time();
    // Sources are many and small, so only a slow one is mentioned.
    transfer = (struct transfer){shown, now_us, now_us, .noted_us = source ? now_us : INT32_MIN};
    library.set_progressfn(client, on_progress);
    int fd = source ? library.find_source(client, id, (int)id_size, source, path)
                    : library.find_debuginfo(client, id, (int)id_size, path);
    library.end(client);
    close_if_open(&fd);
    if (fd >= 0)
        return NULL;
    return transfer.is_overdue ? g_strerror(ETIMEDOUT) : fd == -ENOENT ? NULL : g_strerror(-fd);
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
