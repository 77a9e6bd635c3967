#include "hpcmerge/contexts/sources.h"

#include "hpcmerge/contexts/relative_source.h"
#include "libcommon/base/cli/replacement.h"
#include "libcommon/base/io/mapped_file.h"
#include "libcommon/base/io/permissions.h"
#include "libcommon/base/io/shared_file.h"
#include "libcommon/binary/binary.h"
#include "libcommon/formats/database/source_text.h"
#include "libcommon/formats/database/writer/meta_writer.h"
#include "libcommon/primitives/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

struct source {
    char *name, *path;
    bool placed_by_user;
    const struct measured_module *module; // one that has code from it
    int64_t built_ns;                     // of the oldest binary that has code from it
    struct source_identity identity;      // what all those binaries demand
};

struct sources {
    const GPtrArray *replacements;
    GHashTable *by_name; // owns the sources
    GHashTable *by_file; // by the pointer in a structure's scopes
};

static void source_free(void *pointer)
{
    struct source *source = pointer;
    g_free(source->name);
    g_free(source->path);
    g_free(source);
}

struct sources *sources_new(const struct settings *settings)
{
    struct sources *sources = g_new(struct sources, 1);
    sources->replacements = settings->replacements;
    sources->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, source_free);
    sources->by_file = g_hash_table_new(NULL, NULL);
    return sources;
}

void sources_free(struct sources *sources)
{
    if (!sources)
        return;
    g_hash_table_unref(sources->by_file);
    g_hash_table_unref(sources->by_name);
    g_free(sources);
}

// This also keeps every copy inside the database.
static char *without_dots(const char *absolute)
{
    g_auto(GStrv) parts = g_strsplit(absolute, "/", -1);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (strcmp(*part, "..") == 0)
            g_string_truncate(path, path->len ? strrchr(path->str, '/') - path->str : 0);
        else if (**part && strcmp(*part, ".") != 0)
            g_string_append_printf(path, "/%s", *part);
    }
    return g_string_free(path, FALSE);
}

static struct source *find_source(struct sources *sources, const struct known_module *known,
                                  const char *file, const struct source_identity *identity)
{
    char *path = replacement_apply(sources->replacements, file);
    bool placed_by_user = path;
    if (!path && !g_path_is_absolute(file) && file[0] != '[')
        path = relative_source_find(file, known, identity);
    path = path ?: g_strdup(file);
    char *name = g_path_is_absolute(path) ? without_dots(path) : g_strdup(path);
    struct source *source = g_new(struct source, 1);
    *source = (struct source){name,          path,      placed_by_user,
                              &known->moved, INT64_MAX, source_identity_by_checksum(NULL)};
    struct source *earlier = g_hash_table_lookup(sources->by_name, name);
    if (earlier)
        source_free(source);
    else
        g_hash_table_insert(sources->by_name, name, source);
    return earlier ?: source;
}

const char *sources_add(struct sources *sources, const struct known_module *known,
                        const struct structure *structure, const char *file)
{
    struct source *source = g_hash_table_lookup(sources->by_file, file);
    if (source)
        return source->name;
    const char *md5 = structure ? g_hash_table_lookup(structure->checksums, file) : NULL;
    struct source_identity identity = md5 ? source_identity_by_checksum(md5) : known->times;
    source = find_source(sources, known, file, &identity);
    source->built_ns = MIN(source->built_ns, known->times.built_ns);
    source_identity_join(&source->identity, identity);
    g_hash_table_insert(sources->by_file, (char *)file, source);
    return source->name;
}

const char *sources_name(const struct sources *sources, const char *file)
{
    const struct source *source = g_hash_table_lookup(sources->by_file, file);
    return source ? source->name : file;
}

enum outcome { COPIED, UNAVAILABLE, EDITED, FAILED };

static char *path_of_copy(const struct source *source, const char *database)
{
    g_autofree char *relative = meta_copy_path(source->name);
    return g_build_filename(database, relative, NULL);
}

// The copy can be read by no more people than the original, and bears the time of its build.
static enum outcome write_copy(const struct source *source, const char *from, const char *database,
                               struct error *err)
{
    AUTO(mapped_file_close) struct mapped_file text = {0};
    if (!mapped_file_open(&text, from, err) || text.size == 0 || text.size > MAX_SOURCE_BYTES)
        return UNAVAILABLE;
    g_autofree char *path = path_of_copy(source, database), *folder = g_path_get_dirname(path);
    struct audience audience = {0};
    audience_narrow(&audience, from);
    AUTO(shared_file_close) struct shared_file copy = {.fd = -1};
    if (g_mkdir_with_parents(folder, 0777) == 0)
        copy.fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       audience_initial_mode(audience, 0666));
    if (copy.fd < 0 && errno != ENOSPC && errno != EDQUOT)
        return UNAVAILABLE; // its escaped name is too long, say
    if (copy.fd < 0) {
        error_from_errno(err, "cannot write %s", path);
        return FAILED;
    }
    audience_apply(audience, path);
    copy.path = g_strdup(path);
    shared_file_write(&copy, text.bytes, text.size, 0);
    if (!shared_file_finish(&copy, err))
        return FAILED;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, timespec_from_ns(source->built_ns)};
    utimensat(AT_FDCWD, path, times, 0);
    return COPIED;
}

static bool has_its_checksum(const struct source *source, const char *path)
{
    struct source_identity identity = source_identity_by_checksum(source->identity.md5);
    return source_identity_fits(&identity, path);
}

static enum outcome copy_original(const struct source *source, const char *database,
                                  struct error *err)
{
    const char *path = access(source->path, F_OK) == 0 ? source->path : source->name;
    struct stat status;
    if (stat(path, &status) != 0)
        return UNAVAILABLE;
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_BYTES)
        return UNAVAILABLE;
    if (source->placed_by_user ? !has_its_checksum(source, path)
                               : !source_identity_fits(&source->identity, path))
        return EDITED;
    return write_copy(source, path, database, err);
}

// The copy that the replaced database holds, if it is of the same build. Free with g_free.
static char *find_earlier_copy(const struct source *source, const struct source_copying *copying)
{
    g_autofree char *earlier = path_of_copy(source, copying->replaced);
    struct stat status;
    if (lstat(earlier, &status) != 0 || !S_ISREG(status.st_mode) ||
        !has_its_checksum(source, earlier))
        return NULL;
    // Lustre keeps only whole seconds.
    int64_t tick_ns = status.st_mtim.tv_nsec ? 1 : NS_PER_SECOND;
    bool is_same_build = copying->replaces_same_runs || source->identity.built_ns == INT64_MAX ||
                         file_modified_ns(&status) / tick_ns == source->built_ns / tick_ns;
    return is_same_build ? g_steal_pointer(&earlier) : NULL;
}

static char *fetch_copy(const struct source *source)
{
    const char *fetched =
        debug_file_fetch_source(source->module->path, &source->module->identity, source->path);
    return fetched && has_its_checksum(source, fetched) ? g_strdup(fetched) : NULL;
}

static enum outcome copy_source(const struct source *source, const struct source_copying *copying,
                                struct error *err)
{
    enum outcome outcome = copy_original(source, copying->database, err);
    if (outcome == COPIED || outcome == FAILED)
        return outcome;
    g_autofree char *other = find_earlier_copy(source, copying);
    // A server on this machine would hand out the same edited file.
    if (!other && outcome == UNAVAILABLE && !source->placed_by_user)
        other = fetch_copy(source);
    return other ? write_copy(source, other, copying->database, err) : outcome;
}

// Updates make these newer than most libraries, which is not worth a warning.
static bool is_system_header(const struct source *source)
{
    return g_str_has_prefix(source->name, "/usr/include/") ||
           g_str_has_prefix(source->name, "/usr/lib/");
}

static char *describe_edit(const struct source *source)
{
    if (source->identity.md5 && !has_its_checksum(source, source->path))
        return g_strdup_printf("%s differs from what was compiled and is not copied", source->name);
    return g_strdup_printf("%s is newer than the measured build and is not copied; if its lines "
                           "have not moved, merge with -R /=/",
                           source->name);
}

GHashTable *sources_copy(const struct sources *sources, const struct source_copying *copying,
                         struct error *err)
{
    g_autoptr(GHashTable) copied = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) edited = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) all = g_hash_table_get_values(sources->by_name);
    for (GList *item = all; item; item = item->next) {
        const struct source *source = item->data;
        if (!g_path_is_absolute(source->name))
            continue;
        enum outcome outcome = copy_source(source, copying, err);
        if (outcome == FAILED)
            return NULL;
        if (outcome == COPIED)
            g_hash_table_add(copied, source->name);
        // Only a checksum can show that an edit was undone.
        if (outcome == UNAVAILABLE || (outcome == EDITED && source->identity.md5))
            g_ptr_array_add(copying->awaited, g_strdup(source->name));
        if (outcome == EDITED && !is_system_header(source))
            g_ptr_array_add(edited, describe_edit(source));
    }
    warnings_add_some(copying->warnings, edited, "source files have changed since the build");
    return g_steal_pointer(&copied);
}
