// Analyses an ELF file: symbols, discovery, control flow, loop facts and DWARF. The result must be
// readable. The size says whether it is analysed whole, or around samples.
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
    g_autoptr(GArray) sampled = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint64_t offset = 0; offset < MIN(size, 1 << 16); offset += 8)
        g_array_append_vals(sampled, &(uint64_t){binary->text_start + offset}, 1);
    OWNED(loop_collector) collector = loop_collector_new(binary, sampled);
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_free(analysis_run(binary, &(struct structure_header){.path = "fuzzed"},
                        size % 16 < 8 ? NULL : sampled, collector, stream, &(struct audience){0}));
    fclose(stream);
    OWNED(structure) structure = structure_parse(text, length, &err);
    if (!structure)
        abort();
    return 0;
}
