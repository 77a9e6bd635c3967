#include "libcommon/base/io/permissions.h"

#include <glib.h>
#include <stdlib.h>

typedef void entry_fn(struct audience *audience, const char *path, const struct stat *status);

void audience_narrow(struct audience *audience, const char *path)
{
    g_autofree char *real = path && audience->kind != AUDIENCE_OWNER ? realpath(path, NULL) : NULL;
    if (real)
        audience_narrow_by_real_path(audience, real);
}

static void visit_entries(const char *folder, entry_fn *visit, struct audience *audience)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (S_ISLNK(status.st_mode)) {
            if (visit == audience_narrow_by_entry)
                audience_narrow(audience, path);
            continue;
        }
        visit(audience, path, &status);
        if (S_ISDIR(status.st_mode))
            visit_entries(path, visit, audience);
    }
}

void audience_narrow_by_tree(struct audience *audience, const char *folder)
{
    audience_narrow(audience, folder);
    if (audience->kind != AUDIENCE_OWNER)
        visit_entries(folder, audience_narrow_by_entry, audience);
}

static void restrict_entry(struct audience *audience, const char *path, const struct stat *status)
{
    struct audience own = *audience;
    audience_narrow_by_entry(&own, path, status);
    audience_apply(own, path);
}

void audience_restrict(struct audience audience, const char *path)
{
    struct stat status;
    if (audience.kind != AUDIENCE_EVERYONE && path && stat(path, &status) == 0)
        restrict_entry(&audience, path, &status);
}

void audience_restrict_inside(struct audience audience, const char *folder)
{
    if (audience.kind != AUDIENCE_EVERYONE)
        visit_entries(folder, restrict_entry, &audience);
}
