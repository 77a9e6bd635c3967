#include "libcommon/structure/module_binary.h"

#include <errno.h>
#include <sys/stat.h>

static bool is_older(const struct binary *binary, const char *measurement_file)
{
    struct stat status;
    return stat(measurement_file, &status) == 0 &&
           binary->identity.modified_ns <= file_modified_ns(&status);
}

static struct binary *open_kept(const struct measured_module *module)
{
    struct error ignored;
    OWNED(binary) binary = module->kept_path ? binary_open(module->kept_path, &ignored) : NULL;
    // A hard link changes with its original when that is overwritten in place.
    if (!binary || (module_has_identity(&module->identity) &&
                    !module_identity_equal(&binary->identity, &module->identity)))
        return NULL;
    g_free(binary->home_path);
    binary->home_path = g_strdup(module->path);
    return g_steal_pointer(&binary);
}

struct binary *module_binary_open(const struct measured_module *module,
                                  const char *measurement_file, bool *stands_in, struct error *err)
{
    *stands_in = false;
    OWNED(binary) binary = open_kept(module);
    if (binary)
        return g_steal_pointer(&binary);
    if (access(module->path, F_OK) != 0 && errno == ENOENT) {
        error_set(err, "%s is gone", module->path);
        return NULL;
    }
    binary = binary_open(module->path, err);
    if (!binary)
        return NULL;
    bool verifiable = module_has_identity(&module->identity);
    if (verifiable && !module_identity_equal(&binary->identity, &module->identity)) {
        error_set(err, "%s was rebuilt after it was measured", module->path);
        return NULL;
    }
    if (!verifiable && !is_older(binary, measurement_file)) {
        error_set(err, "%s is newer than the measurements", module->path);
        return NULL;
    }
    *stands_in = !verifiable;
    return g_steal_pointer(&binary);
}
