#include "hpcmerge/destination/destination.h"

#include "hpcmerge/destination/default_path.h"
#include "hpcmerge/destination/sync.h"
#include "libcommon/base/io/scratch.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/formats/database/locate.h"

#include <stdlib.h>
#include <sys/stat.h>

#define SCRATCH_PREFIX ".hpcmerge-"

// True where there is nothing, or an empty folder.
static bool is_vacant(const char *path)
{
    struct stat status;
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    return listing ? !g_dir_read_name(listing) : lstat(path, &status) != 0;
}

// The names of what the user has put in a database, such as a saved report.
static GPtrArray *list_additions(const char *database)
{
    static const char *const parts[] = {
        DB_META_FILE, DB_PROFILE_FILE,   DB_CCT_FILE,   DB_TRACE_FILE,
        DB_RUN_FILE,  DB_COLUMNS_FOLDER, DB_KEYED_FILE, DB_LOOP_FILE,
        STATE_FILE,   DB_SOURCE_FOLDER,  NULL};
    GPtrArray *additions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(database, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!g_strv_contains(parts, name))
            g_ptr_array_add(additions, g_build_filename(database, name, NULL));
    return additions;
}

static bool carry_additions_over(const struct destination *destination, struct error *err)
{
    g_autoptr(GPtrArray) additions = list_additions(destination->target);
    for (guint i = 0; i < additions->len; i++) {
        const char *old = additions->pdata[i];
        g_autofree char *new = g_build_filename(destination->scratch, basename(old), NULL);
        if (link(old, new) != 0)
            return error_from_errno(err, "cannot keep %s; move it out of the database", old);
    }
    return true;
}

// Only a default database is replaced unasked, and then nothing of the user's is lost.
static bool is_own_default(const char *path)
{
    g_autofree char *state = g_build_filename(path, STATE_FILE, NULL);
    g_autoptr(GPtrArray) additions = list_additions(path);
    for (guint i = 0; i < additions->len; i++)
        if (g_file_test(additions->pdata[i], G_FILE_TEST_IS_DIR))
            return false;
    return database_is_at(path) && access(state, F_OK) == 0 && access(path, W_OK) == 0;
}

static bool may_write(const struct destination *destination, const char *path, struct error *err)
{
    if (is_vacant(path) || (!destination->settings->output && is_own_default(path)))
        return true;
    if (!database_is_at(path))
        return error_set(err, "%s exists and is no database, so it is never replaced", path);
    return destination->settings->force || error_set(err, "%s exists; --force replaces it", path);
}

static bool is_current(const struct destination *destination, const char *path)
{
    return destination->state.of_inputs && !destination->settings->force &&
           state_is_current(&destination->state, path);
}

// `first_choice`, or if something else has that name, the same with a number.
static char *find_free_name(const struct destination *destination, const char *first_choice)
{
    struct error ignored;
    char *path = g_strdup(first_choice);
    for (int number = 2; !is_current(destination, path) && !may_write(destination, path, &ignored);
         number++) {
        g_free(path);
        path = g_strdup_printf("%s-%d", first_choice, number);
    }
    return path;
}

static char *choose_default(const struct destination *destination, const GPtrArray *operands,
                            const struct inputs *inputs, struct error *err)
{
    g_autofree char *beside = default_path_beside(operands, inputs);
    g_autofree char *parent = g_path_get_dirname(beside);
    if (access(parent, W_OK) == 0 || is_current(destination, beside))
        return find_free_name(destination, beside);
    g_autofree char *elsewhere = default_path_elsewhere(beside, inputs, err);
    return elsewhere ? find_free_name(destination, elsewhere) : NULL;
}

static bool spares_inputs(const struct destination *destination, const struct inputs *inputs,
                          struct error *err)
{
    g_autofree char *inside = g_strconcat(destination->target, "/", NULL);
    for (guint i = 0; i < inputs->folders->len; i++) {
        g_autofree char *folder = g_strconcat(inputs->folders->pdata[i], "/", NULL);
        if (g_str_has_prefix(folder, inside))
            return error_set(err, "%s holds the measurements, so it is never replaced",
                             destination->path);
    }
    return true;
}

// Renaming would fail at a mount point, and would leave the user's shell in a deleted folder.
static bool can_be_swapped(const struct destination *destination, const char *parent,
                           struct error *err)
{
    struct stat own, above, current;
    if (!destination->settings->output || stat(destination->target, &own) != 0 ||
        stat(parent, &above) != 0 || stat(".", &current) != 0)
        return true;
    bool is_here = own.st_dev == current.st_dev && own.st_ino == current.st_ino;
    return (own.st_dev == above.st_dev && !is_here) ||
           error_set(err, "%s is %s, so it cannot be replaced; name a new folder, such as %s/db",
                     destination->path, is_here ? "the current folder" : "a mount point",
                     destination->path);
}

// Other ranks may have started in other folders, so the path is absolute.
static char *make_scratch(struct destination *destination, const char *parent, struct error *err)
{
    g_autofree char *absolute = realpath(parent, NULL);
    if (!absolute) {
        error_from_errno(err, "cannot write in %s", parent);
        return NULL;
    }
    g_autofree char *prefix = g_build_filename(absolute, SCRATCH_PREFIX, NULL);
    char *scratch = scratch_create(prefix, true, (struct audience){0}, err);
    // It stays closed until it is known whom the database is for.
    struct stat status;
    if (scratch && stat(scratch, &status) == 0) {
        destination->usual_mode = status.st_mode;
        audience_apply((struct audience){.kind = AUDIENCE_OWNER}, scratch);
    }
    return scratch;
}

static char *without_trailing_slashes(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

struct destination *destination_open(const struct settings *settings, const GPtrArray *operands,
                                     const struct inputs *inputs, struct error *err)
{
    OWNED(destination) destination = g_new0(struct destination, 1);
    destination->settings = settings;
    if (!settings->output && !settings->dry_run)
        destination->state = (struct state){state_of_inputs(settings, inputs), inputs->folders};
    destination->path = settings->output ? without_trailing_slashes(settings->output)
                                         : choose_default(destination, operands, inputs, err);
    if (!destination->path)
        return NULL;
    if (is_current(destination, destination->path))
        return g_steal_pointer(&destination);
    destination->target = realpath(destination->path, NULL) ?: g_strdup(destination->path);
    g_autofree char *parent = g_path_get_dirname(destination->target);
    if (!spares_inputs(destination, inputs, err) ||
        !may_write(destination, destination->path, err) ||
        !can_be_swapped(destination, parent, err))
        return NULL;
    destination->scratch = make_scratch(destination, parent, err);
    return destination->scratch ? g_steal_pointer(&destination) : NULL;
}

void destination_free(struct destination *destination)
{
    if (!destination)
        return;
    scratch_remove(destination->scratch);
    g_free((char *)destination->state.of_inputs);
    g_free(destination->path);
    g_free(destination->target);
    g_free(destination);
}

// In place of a private folder, such as mktemp's, comes a private one.
static void open_up(const struct destination *destination, struct audience audience)
{
    struct stat replaced;
    mode_t mode = destination->usual_mode;
    if (stat(destination->target, &replaced) == 0) {
        audience_narrow_by_entry(&audience, destination->target, &replaced);
        mode = replaced.st_mode | S_IRWXU;
    }
    if (audience.kind == AUDIENCE_EVERYONE)
        chmod(destination->scratch, mode & ALLPERMS);
    audience_apply(audience, destination->scratch);
}

bool destination_publish(struct destination *destination, struct audience audience,
                         const GPtrArray *awaited, struct error *err)
{
    // Another merge may have got there in the meantime, and someone may be reading its result.
    if (is_current(destination, destination->path))
        return true;
    if (!may_write(destination, destination->path, err))
        return false;
    if (destination->state.of_inputs &&
        !state_record(&destination->state, awaited, destination->scratch, err))
        return false;
    audience_restrict_inside(audience, destination->scratch);
    if (!sync_if_remote(destination->scratch, UINT_MAX, err) ||
        (!destination->settings->force && !carry_additions_over(destination, err)))
        return false;
    open_up(destination, audience);
    g_autofree char *parent = g_path_get_dirname(destination->target);
    return scratch_publish(g_steal_pointer(&destination->scratch), destination->target, err) &&
           sync_if_remote(parent, 0, err);
}
