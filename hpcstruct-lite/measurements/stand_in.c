#include "hpcstruct-lite/measurements/stand_in.h"

#include "libcommon/binary/code/code.h"

// A few callers may be code that a signal interrupted, or frames that an unwinder got wrong.
enum { MIN_PERCENT_CALLS = 67, MAX_CALL_LENGTH = 8 };

static bool ends_a_call(const struct binary *binary, uint64_t elf_addr)
{
    for (uint64_t length = 2; length <= MAX_CALL_LENGTH; length++) {
        struct decoder decoder;
        struct instruction found;
        decoder_start(&decoder, binary, elf_addr + 1 - length, elf_addr + 1);
        if (decoder_next(&decoder, &found) && found.length == length && instruction_is_call(&found))
            return true;
    }
    return false;
}

bool stand_in_fits(const struct binary *binary, const struct sampled_module *sampled)
{
    GHashTableIter callers;
    g_hash_table_iter_init(&callers, sampled->callers);
    size_t calls = 0;
    for (void *elf_addr; g_hash_table_iter_next(&callers, &elf_addr, NULL);)
        calls += ends_a_call(binary, GPOINTER_TO_SIZE(elf_addr));
    return calls * 100 >= (size_t)g_hash_table_size(sampled->callers) * MIN_PERCENT_CALLS;
}
