#include "hpcmerge/contexts/sources.h"

#include "libcommon/cli/replacement.h"
#include "libcommon/database/source_text.h"
#include "libcommon/database/writer/meta_writer.h"
#include "libcommon/io/mapped_file.h"
#include "libcommon/io/shared_file.h"
#include "libcommon/structure/module_binary.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

struct source {
    char *name, *path;
    bool placed_by_user;
};

struct sources {
    const GPtrArray *replacements;
    GHashTable *by_name; // owns the sources
    GHashTable *by_file; // as a structure spells it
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
    sources->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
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

const char *sources_add(struct sources *sources, const char *file)
{
    struct source *source = g_hash_table_lookup(sources->by_file, file);
    if (source)
        return source->name;
    char *moved = replacement_apply(sources->replacements, file);
    g_autofree char *path = moved ?: g_strdup(file);
    g_autofree char *name = g_path_is_absolute(path) ? without_dots(path) : g_strdup(path);
    source = g_hash_table_lookup(sources->by_name, name);
    if (!source) {
        source = g_new(struct source, 1);
        *source = (struct source){g_steal_pointer(&name), g_steal_pointer(&path), moved != NULL};
        g_hash_table_insert(sources->by_name, source->name, source);
    }
    g_hash_table_insert(sources->by_file, g_strdup(file), source);
    return source->name;
}

enum outcome { COPIED, UNAVAILABLE, EDITED, FAILED };

// The copy can be read by no more people than the original.
static enum outcome write_copy(const char *path, const struct mapped_file *text, mode_t mode,
                               struct error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    AUTO(shared_file_close) struct shared_file copy = {.fd = -1};
    if (g_mkdir_with_parents(folder, 0777) == 0)
        copy.fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode & 0444) | 0600);
    if (copy.fd < 0 && errno != ENOSPC && errno != EDQUOT)
        return UNAVAILABLE; // its escaped name is too long, say
    if (copy.fd < 0) {
        error_from_errno(err, "cannot write %s", path);
        return FAILED;
    }
    copy.path = g_strdup(path);
    shared_file_write(&copy, text->bytes, text->size, 0);
    return shared_file_finish(&copy, err) ? COPIED : FAILED;
}

static enum outcome copy_source(const struct source *source, const char *database,
                                int64_t run_start_ns, struct error *err)
{
    // A relative path was relative to where the compiler ran, which is not here.
    const char *path = access(source->path, F_OK) == 0 ? source->path : source->name;
    struct stat status;
    if (!g_path_is_absolute(path) || stat(path, &status) != 0 || status.st_size > MAX_SOURCE_BYTES)
        return UNAVAILABLE;
    AUTO(mapped_file_close) struct mapped_file text = {0};
    if (!mapped_file_open(&text, path, err) || text.size == 0)
        return UNAVAILABLE;
    if (run_start_ns && !source->placed_by_user && file_modified_ns(&status) > run_start_ns)
        return EDITED;
    g_autofree char *relative = meta_copy_path(source->name);
    g_autofree char *copy = g_build_filename(database, relative, NULL);
    return write_copy(copy, &text, status.st_mode, err);
}

GHashTable *sources_copy(const struct sources *sources, const char *database, int64_t run_start_ns,
                         struct warnings *warnings, struct error *err)
{
    g_autoptr(GHashTable) copied = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) edited = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) all = g_hash_table_get_values(sources->by_name);
    for (GList *item = all; item; item = item->next) {
        const struct source *source = item->data;
        enum outcome outcome = copy_source(source, database, run_start_ns, err);
        if (outcome == FAILED)
            return NULL;
        if (outcome == COPIED)
            g_hash_table_add(copied, source->name);
        if (outcome == EDITED)
            g_ptr_array_add(edited, g_strdup_printf("%s has changed since the run and is not "
                                                    "copied; hpcmerge -R /=/ copies it anyway",
                                                    source->name));
    }
    warnings_add_some(warnings, edited, "source files have changed");
    return g_steal_pointer(&copied);
}
