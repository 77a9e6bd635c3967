#include "hpcmerge/contexts/relative_source.h"

static GPtrArray *list_candidates(const char *relative, const struct known_module *known)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_strdup(known->moved.path);
    for (char *slash; folder[0] == '/' && (slash = strrchr(folder, '/')) > folder;) {
        *slash = '\0';
        g_ptr_array_add(paths, g_build_filename(folder, relative, NULL));
    }
    if (g_path_is_absolute(known->run_folder))
        g_ptr_array_add(paths, g_build_filename(known->run_folder, relative, NULL));
    return paths;
}

static bool have_same_text(const char *left_path, const char *right_path)
{
    AUTO(mapped_file_close) struct mapped_file left = {0};
    AUTO(mapped_file_close) struct mapped_file right = {0};
    struct error ignored;
    return mapped_file_open(&left, left_path, &ignored) &&
           mapped_file_open(&right, right_path, &ignored) && left.size == right.size &&
           (left.size == 0 || memcmp(left.bytes, right.bytes, left.size) == 0);
}

char *relative_source_find(const char *relative, const struct known_module *known,
                           const struct source_identity *identity)
{
    g_autoptr(GPtrArray) paths = list_candidates(relative, known);
    const char *found = NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (identity->md5 && source_identity_fits(identity, path))
            return g_strdup(path);
        // An edited source must not give way to an older namesake.
        if (found && !have_same_text(found, path))
            return NULL;
        found = found ?: path;
    }
    // One that does not fit is reported as edited, but a system library's is just a namesake.
    return found && (known->moved.kept_path || source_identity_fits(identity, found))
               ? g_strdup(found)
               : NULL;
}
