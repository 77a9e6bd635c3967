// The input is machine code, which the unwinder reads where there are no tables.
#include "hpcrun/unwind/function_start.h"
#include "tests/fuzz/fuzz.h"

static uintptr_t input_start, input_end;

static size_t within_input(uintptr_t address, size_t size)
{
    size_t left = address >= input_start && address < input_end ? input_end - address : 0;
    return size < left ? size : left;
}

static void check(struct rule rule)
{
    if (rule.kind != RULE_NONE && (!(rule.flags & FROM_CODE) || rule.cfa_base >= DWARF_PC))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    input_start = (uintptr_t)bytes;
    input_end = input_start + size;
    for (size_t offset = 0; offset <= size; offset += 1 + size / 8) {
        check(rule_from_prologue(bytes, size, offset));
        check(rule_from_epilogue((uintptr_t)bytes + offset, offset % 2, 500, within_input).rule);
        uintptr_t start = function_start_find(input_start + offset, input_start, within_input);
        if (start && start - input_start > offset)
            abort();
        if (size - offset >= LONGEST_CALL)
            call_ending(bytes + offset);
    }
    return 0;
}
