// HPCToolkit's table of frames that are not machine code.
#include "libcommon/formats/structure/logical_frames.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint64_t addresses[] = {0, 0x100000007, 0x100000009, UINT64_MAX};
    structure_free(
        logical_frames_load(fuzz_file("table", bytes, size), addresses, G_N_ELEMENTS(addresses)));
    return 0;
}
