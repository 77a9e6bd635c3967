// Reads a structure file. What is accepted must be written, and read again, to the same effect.
#include "libcommon/formats/structure/reader.h"
#include "libcommon/formats/structure/skim.h"
#include "libcommon/formats/structure/writer.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_string_free(structure_skim((const char *)bytes, size, &(uint64_t){size}, 1), TRUE);
    struct error err;
    OWNED(structure) first = structure_parse(bytes, size, &err);
    if (!first)
        return 0;
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    struct structure_writer *writer = structure_writer_begin(&first->header, stream);
    structure_writer_add(writer, first->scopes, first->ranges);
    structure_writer_end(writer);
    fclose(stream);

    OWNED(structure) second = structure_parse(text, length, &err);
    for (guint i = 0; i < first->ranges->len; i++) {
        const struct scope_range *range = &g_array_index(first->ranges, struct scope_range, i);
        uint32_t found = second ? structure_find(second, range->start) : NO_SCOPE;
        if (found == NO_SCOPE ||
            structure_scope(second, found)->line != structure_scope(first, range->scope)->line)
            abort();
    }
    return 0;
}
