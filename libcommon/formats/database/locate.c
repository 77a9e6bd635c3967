#include "libcommon/formats/database/locate.h"

#include "libcommon/base/cli/sibling.h"
#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/layout.h"

static bool holds_file(const char *folder, const char *name, const char *opening)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    AUTO(mapped_file_close) struct mapped_file file = {0};
    struct error ignored;
    return mapped_file_open(&file, path, &ignored) && file.size >= strlen(opening) &&
           memcmp(file.bytes, opening, strlen(opening)) == 0;
}

bool database_is_at(const char *path)
{
    return holds_file(path, DB_META_FILE, DB_MAGIC DB_META_TAG) ||
           holds_file(path, DB_PROFILE_FILE, DB_MAGIC DB_PROFILE_TAG);
}

// The database that `operand` is, or is one file of; else NULL.
static char *database_named_by(const char *operand)
{
    if (database_is_at(operand))
        return g_strdup(operand);
    g_autofree char *folder = g_path_get_dirname(operand);
    bool is_part = g_str_has_suffix(operand, ".db") && g_file_test(operand, G_FILE_TEST_IS_REGULAR);
    return is_part && database_is_at(folder) ? g_steal_pointer(&folder) : NULL;
}

char *database_locate(const GPtrArray *operands, struct error *err)
{
    for (guint i = 0; i < operands->len; i++) {
        g_autofree char *database = database_named_by(operands->pdata[i]);
        if (database && operands->len == 1)
            return g_steal_pointer(&database);
        if (database) {
            error_set(err, "%s is a database, so it must be the only input", database);
            return NULL;
        }
    }
    g_autofree char *made =
        sibling_run("hpcmerge", (const char *[]){"--no-mpi", NULL}, operands, err);
    if (made && !made[0])
        error_set(err, "hpcmerge made no database");
    return made && made[0] ? g_steal_pointer(&made) : NULL;
}
