#include "libcommon/formats/structure/module_binary.h"

#include <errno.h>

static bool may_be(const struct measured_module *module, const struct binary *binary)
{
    return !module_has_identity(&module->identity) ||
           module_identity_equal(&binary->identity, &module->identity);
}

// A copy that hpcrun made never changes, but scp and tar do not keep its time. Release 0.1.0 kept
// large binaries as hard links, which unlike copies are executable.
static bool is_private_copy(const char *path)
{
    enum { LARGEST_COPY_OF_0_1_0 = 16 << 20 };
    struct stat status;
    return stat(path, &status) == 0 && status.st_nlink == 1 &&
           (status.st_size <= LARGEST_COPY_OF_0_1_0 || !(status.st_mode & S_IXUSR));
}

static struct binary *open_kept(const struct measured_module *module)
{
    struct error ignored;
    OWNED(binary) binary = module->kept_path ? binary_open(module->kept_path, &ignored) : NULL;
    if (binary && module->identity.modified_ns && is_private_copy(module->kept_path))
        binary->identity.modified_ns = module->identity.modified_ns;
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
    // The original has the time of the build, but it may have been stripped since.
    if (kept && (!original || !verifiable || original->image.size < kept->image.size))
        return g_steal_pointer(&kept);
    if (original && !verifiable &&
        original->identity.modified_ns > path_modified_ns(measurement_file)) {
        error_set(err, "%s is newer than the measurements", module->path);
        return NULL;
    }
    *stands_in = original && !verifiable;
    return g_steal_pointer(&original);
}

static bool has_awaited_file(const struct structure *structure, GPtrArray *tried)
{
    bool has_one = false;
    for (guint i = 0; i < structure->awaited->len; i++) {
        struct awaited_file file = g_array_index(structure->awaited, struct awaited_file, i);
        int64_t modified_ns = path_modified_ns(file.path);
        has_one |= modified_ns && modified_ns != file.modified_ns;
        if (tried)
            g_ptr_array_add(tried, g_strdup(file.path));
    }
    return has_one;
}

enum original_state module_binary_original(const struct measured_module *module)
{
    struct error ignored;
    OWNED(binary) binary = binary_open(module->path, &ignored);
    if (!binary)
        return ORIGINAL_MISSING;
    return may_be(module, binary) ? ORIGINAL_PRESENT : ORIGINAL_REBUILT;
}

bool module_binary_has_gained_debug(const struct measured_module *module,
                                    const struct structure *structure, GPtrArray *tried)
{
    enum debug_gap gap = structure->header.debug_gap;
    if (!module_has_identity(&module->identity) ||
        (gap == DEBUG_LACKS_NOTHING && structure->awaited->len == 0))
        return false;
    if (tried)
        g_ptr_array_add(tried, g_strdup(module->path));
    // What a new build brings is of no use, and it has replaced files that were.
    bool is_restored =
        has_awaited_file(structure, tried) && module_binary_original(module) != ORIGINAL_REBUILT;
    bool stands_in;
    struct error ignored;
    OWNED(binary) binary = module_binary_open(module, "", &stands_in, &ignored);
    return binary && (debug_file_gap(binary, tried) < gap || is_restored);
}
