#include "libcommon/base/io/output.h"

#include "libcommon/base/io/scratch.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>

bool output_open(struct output *out, const char *path, struct error *err)
{
    return output_open_for(out, path, (struct audience){0}, err);
}

bool output_open_for(struct output *out, const char *path, struct audience audience,
                     struct error *err)
{
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        *out = (struct output){.stream = stdout, .path = g_strdup("the standard output")};
        return true;
    }
    *out = (struct output){.path = realpath(path, NULL)};
    if (!out->path)
        out->path = g_strdup(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists)
        audience_narrow_by_entry(&audience, path, &status);
    if (!exists || S_ISREG(status.st_mode)) {
        g_autofree char *folder = g_path_get_dirname(out->path);
        g_autofree char *prefix = g_build_filename(folder, ".hpclite-", NULL);
        out->scratch_path = scratch_create(prefix, false, audience, err);
        if (!out->scratch_path)
            return error_add_context(err, "writing %s", path);
    }
    // ext4 starts to write a file out when it is closed, if it has ever been truncated.
    out->stream = out->scratch_path ? fopen(out->scratch_path, "ae") : fopen(path, "we");
    return out->stream || error_from_errno(err, "cannot write %s", path);
}

bool output_commit(struct output *out, struct error *err)
{
    FILE *stream = g_steal_pointer(&out->stream);
    bool written = !ferror(stream);
    written &= (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
    if (!written)
        return error_from_errno(err, "cannot write %s", out->path);
    return !out->scratch_path ||
           scratch_publish(g_steal_pointer(&out->scratch_path), out->path, err);
}

void output_close(struct output *out)
{
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    scratch_remove(out->scratch_path);
    g_free(out->path);
    *out = (struct output){0};
}
