#include "hpcstruct-lite/operand.h"

#include "hpcstruct-lite/binary/analysis.h"
#include "hpcstruct-lite/binary/structure_file.h"
#include "hpcstruct-lite/measurements/directory.h"
#include "libcommon/formats/structure/catalog.h"
#include "libcommon/messages/progress.h"
#include "libcommon/recording/layout/measurement_format.h"

static bool is_measurements(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, MEASUREMENT_SUFFIX);
}

static bool is_stdout(const char *output)
{
    return output && (strcmp(output, "-") == 0 || strcmp(output, "/dev/stdout") == 0);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool operands_check(const GPtrArray *paths, const struct operand_options *options,
                    struct error *err)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (is_measurements(path)) {
            if (is_stdout(options->output))
                return error_set(err, "for measurements, -o names a folder, not stdout");
        } else if (options->output && paths->len > 1) {
            return error_set(err, "-o names one file, so it takes one binary");
        } else if (options->output && is_same_file(path, options->output)) {
            return error_set(err, "-o would replace the binary %s", path);
        } else if (!g_hash_table_add(names, basename(path))) {
            return error_set(err, "two binaries are called %s; give each its own -o, one at a time",
                             basename(path));
        }
    }
    return true;
}

static char *process_binary(const char *path, const struct operand_options *options,
                            struct error *err)
{
    OWNED(binary) binary = binary_open(path, err);
    if (!binary)
        return NULL;
    g_autofree char *output = options->output ? g_strdup(options->output)
                                              : g_strconcat(basename(path), STRUCTURE_SUFFIX, NULL);
    struct structure_order order = {binary, binary->home_path, NULL, options->cache,
                                    .output = output};
    if (!is_stdout(output) || !isatty(STDOUT_FILENO))
        progress_begin("analysing", ANALYSIS_PROGRESS);
    bool made = structure_file_make(&order, err);
    progress_end();
    return made ? g_strdup(is_stdout(output) ? "" : output) : NULL;
}

char *operand_process(const char *path, const struct operand_options *options, struct error *err)
{
    if (!is_measurements(path))
        return process_binary(path, options, err);
    struct directory_options update = {options->output, options->cache, options->replacements,
                                       options->quiet};
    progress_begin("listing measurements", 0);
    bool updated = directory_update(path, &update, err);
    progress_end();
    return updated ? g_strdup(path) : NULL;
}
