// Finds the loop statements of a source file, as C and as Fortran.
#include "hpcstruct-lite/common/outline.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *path = g_build_filename(folder, size % 2 ? "source.c" : "source.f90", NULL);
    fuzz_file(path, bytes, size);
    struct outlines *outlines = outlines_new();
    for (uint32_t line = 0; line < size; line++) {
        const struct statement *found =
            outlines_find(outlines, path, source_identity_by_checksum(NULL), line);
        if (found && (found->first > line || found->last < line || found->last < found->head))
            abort();
    }
    outlines_free(outlines);
    return 0;
}
