// The input is a Python source file, from which the classes around each line are read.
#include "hpcmerge/contexts/python_names.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *path = g_build_filename(folder, fuzz_file("app.py", bytes, size), NULL);
    struct source_identity any = {.built_ns = INT64_MAX, .placed_ns = INT64_MAX};
    g_autoptr(GHashTable) outlines = python_outlines_new();
    for (uint32_t line = 0; line <= size; line += 1 + line / 16) {
        struct logical_function function = {"f", .file = path, .line = line, .is_mangled = true};
        g_autofree char *name = python_name(outlines, &function, path, &any);
        if (!g_str_has_suffix(name, "f"))
            abort();
    }
    return 0;
}
