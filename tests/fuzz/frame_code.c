// The input is machine code, which the unwinder reads where there are no tables.
#include "hpcrun/unwind/rule.h"
#include "tests/fuzz/fuzz.h"

static void check(struct rule rule)
{
    if (rule.kind != RULE_NONE &&
        (!(rule.flags & FROM_CODE) || rule.cfa_offset < RETURN_ADDRESS_SIZE))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (size_t offset = 0; offset <= size; offset += 1 + size / 8) {
        check(rule_from_prologue(bytes, size, offset));
        check(rule_from_epilogue(bytes, size, offset, 200));
        if (size - offset >= LONGEST_CALL)
            call_ending(bytes + offset);
    }
    return 0;
}
