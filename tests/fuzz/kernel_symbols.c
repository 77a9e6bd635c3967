// A saved list of kernel symbols, plain or compressed.
#include "libcommon/formats/structure/kernel_symbols.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint64_t addresses[] = {0, 0x100, 0xffffffff81000010, UINT64_MAX};
    struct error err;
    structure_free(kernel_symbols_load(fuzz_file("symbols", bytes, size), addresses,
                                       G_N_ELEMENTS(addresses), &err));
    return 0;
}
