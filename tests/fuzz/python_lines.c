// The input is the line table of a Python code object, in each of its three formats.
#include "hpcrun/callpath/python/line_table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (unsigned version = 9; version <= 11; version++)
        for (uint64_t offset = 0; offset < 1 << 24; offset = 8 * offset + 2)
            if ((int32_t)line_table_find(version, cursor_over(bytes, size), 1, offset) < 1)
                abort();
    return 0;
}
