#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/base/containers/string_order.h"

#include "libcommon/formats/measurement/hpctoolkit/hpctoolkit.h"
#include "libcommon/formats/measurement/own/own.h"
#include "libcommon/recording/layout/measurement_format.h"

#include <dirent.h>
#include <errno.h>

struct measurement *measurement_open(const char *path, struct error *err)
{
    struct mapped_file file;
    if (!mapped_file_open(&file, path, err))
        return NULL;
    size_t magic_size = strlen(HPCTOOLKIT_PROFILE_MAGIC);
    if (file.size < magic_size || memcmp(file.bytes, HPCTOOLKIT_PROFILE_MAGIC, magic_size) != 0)
        return own_adopt(path, &file, err);
    struct measurement *measurement = hpctoolkit_parse(path, file.bytes, file.size, err);
    mapped_file_close(&file);
    return measurement;
}

void measurement_close(struct measurement *measurement)
{
    if (measurement && measurement->from_hpctoolkit)
        hpctoolkit_close(measurement);
    else if (measurement)
        own_close(measurement);
}

void measurement_read_trace(const struct measurement *measurement, size_t profile,
                            trace_batch_fn *take, void *context)
{
    if (measurement->from_hpctoolkit)
        hpctoolkit_read_trace(measurement, take, context);
    else
        own_read_trace(measurement, profile, take, context);
}

GPtrArray *measurement_list_files(const char *operand, struct error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    DIR *directory = opendir(operand);
    if (!directory && errno != ENOTDIR) {
        error_from_errno(err, "cannot read %s", operand);
        return NULL;
    }
    if (!directory) {
        if (g_str_has_suffix(operand, MEASUREMENT_SUFFIX))
            g_ptr_array_add(paths, g_strdup(operand));
        return g_steal_pointer(&paths);
    }
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (measurement_name_ends_in(entry->d_name, MEASUREMENT_SUFFIX))
            g_ptr_array_add(paths, g_build_filename(operand, entry->d_name, NULL));
    closedir(directory);
    g_ptr_array_sort(paths, string_order);
    return g_steal_pointer(&paths);
}
