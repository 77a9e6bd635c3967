#include "libcommon/structure/module_binary.h"

#include <errno.h>
#include <sys/stat.h>

static bool is_older(const struct binary *binary, const char *measurement_file)
{
    struct stat status;
    return stat(measurement_file, &status) == 0 &&
           binary->identity.modified_ns <= file_modified_ns(&status);
}

static bool may_be(const struct measured_module *module, const struct binary *binary)
{
    return !module_has_identity(&module->identity) ||
           module_identity_equal(&binary->identity, &module->identity);
}

static struct binary *open_kept(const struct measured_module *module)
{
    struct error ignored;
    OWNED(binary) binary = module->kept_path ? binary_open(module->kept_path, &ignored) : NULL;
    // A hard link changes with its original when that is overwritten in place.
    if (!binary || !may_be(module, binary))
        return NULL;
    g_free(binary->home_path);
    binary->home_path = g_strdup(module->path);
    return g_steal_pointer(&binary);
}

static struct binary *open_original(const struct measured_module *module, struct error *err)
{
    if (access(module->path, F_OK) != 0 && errno == ENOENT) {
        error_set(err, "%s is gone", module->path);
        return NULL;
    }
    OWNED(binary) binary = binary_open(module->path, err);
    if (binary && !may_be(module, binary)) {
        error_set(err, "%s was rebuilt after it was measured", module->path);
        return NULL;
    }
    return g_steal_pointer(&binary);
}

struct binary *module_binary_open(const struct measured_module *module,
                                  const char *measurement_file, bool *stands_in, struct error *err)
{
    *stands_in = false;
    bool verifiable = module_has_identity(&module->identity);
    OWNED(binary) kept = open_kept(module);
    OWNED(binary) original = open_original(module, err);
    // Split DWARF is looked for beside the file, but the original may have been stripped since.
    if (kept && (!original || !verifiable || original->image.size < kept->image.size))
        return g_steal_pointer(&kept);
    if (original && !verifiable && !is_older(original, measurement_file)) {
        error_set(err, "%s is newer than the measurements", module->path);
        return NULL;
    }
    *stands_in = original && !verifiable;
    return g_steal_pointer(&original);
}

bool module_binary_has_gained_debug(const struct measured_module *module,
                                    const struct structure_subject *subject, GPtrArray *tried)
{
    if (subject->debug_gap == DEBUG_LACKS_NOTHING || !module_has_identity(&module->identity))
        return false;
    if (tried)
        g_ptr_array_add(tried, g_strdup(module->path));
    bool stands_in;
    struct error ignored;
    OWNED(binary) binary = module_binary_open(module, "", &stands_in, &ignored);
    return binary && debug_file_gap(binary, tried) < subject->debug_gap;
}
