// Takes the bytes as the .dwp package of the library that the seeds left in this folder.
#include "hpcstruct-lite/binary/analysis.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_file("skeletons.dwp", bytes, size);
    struct error err;
    OWNED(binary) binary = binary_open("skeletons", &err);
    FILE *stream = fopen("/dev/null", "w");
    if (!binary || !stream)
        abort();
    g_free(analysis_run(binary, &(struct structure_header){.path = "skeletons"}, NULL, NULL, stream,
                        &(struct audience){0}));
    fclose(stream);
    return 0;
}
