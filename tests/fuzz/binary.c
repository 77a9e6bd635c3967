// Analyses an ELF file: symbols, discovery, control flow and DWARF. The result must be readable.
#include "hpcstruct-lite/binary/analysis.h"
#include "libcommon/binary/variables.h"
#include "libcommon/formats/structure/reader.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error err;
    OWNED(binary) binary = binary_from_memory("fuzzed", bytes, size, &err);
    if (!binary)
        return 0;
    variables_free(variables_load(binary));
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_free(analysis_run(binary, &(struct structure_subject){.path = "fuzzed"}, NULL, stream,
                        &(struct audience){0}));
    fclose(stream);
    OWNED(structure) structure = structure_parse(text, length, &err);
    if (!structure)
        abort();
    return 0;
}
