#include "hpcmerge/destination/default_path.h"

#include <sys/stat.h>

#define MEASUREMENTS "-measurements"
#define DATABASE "-database"

// Tells one set of operands from another.
static char *with_tag(const char *path, const struct inputs *inputs)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    for (guint i = 0; i < inputs->operands->len; i++) {
        const char *operand = inputs->operands->pdata[i];
        g_checksum_update(digest, (const guchar *)operand, (gssize)strlen(operand) + 1);
    }
    return g_strdup_printf("%s-%.8s", path, g_checksum_get_string(digest));
}

static char *named_after(const char *folder)
{
    const char *name = basename(folder), *word = g_strrstr(name, MEASUREMENTS);
    if (!word)
        return g_strconcat(folder, DATABASE, NULL);
    return g_strdup_printf("%.*s" DATABASE "%s", (int)(word - folder), folder,
                           word + strlen(MEASUREMENTS));
}

char *default_path_beside(const GPtrArray *operands, const struct inputs *inputs)
{
    const char *typed = operands->pdata[0], *first_folder = inputs->folders->pdata[0];
    if (operands->len > 1 || !g_file_test(typed, G_FILE_TEST_IS_DIR)) {
        g_autofree char *path = named_after(first_folder);
        return with_tag(path, inputs);
    }
    // However the folder is reached, it has one database.
    bool is_own_name = strcmp(basename(typed), basename(first_folder)) == 0 &&
                       !g_file_test(typed, G_FILE_TEST_IS_SYMLINK);
    return named_after(is_own_name ? typed : first_folder);
}

char *default_path_elsewhere(const char *beside, const struct inputs *inputs, struct error *err)
{
    g_autofree char *folder = g_strdup_printf("%s/hpclite-%u", g_get_tmp_dir(), getuid());
    struct stat status;
    mkdir(folder, 0700);
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid()) {
        error_set(err, "cannot write %s, nor in %s; name another place with -o", beside, folder);
        return NULL;
    }
    g_autofree char *path = g_build_filename(folder, basename(beside), NULL);
    return with_tag(path, inputs);
}
