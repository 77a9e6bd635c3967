// The input is a perf map, and a jitdump file.
#include "hpcrun/callpath/generated/code_list.h"
#include "tests/fuzz/fuzz.h"

#include <sys/param.h>

static void check(const struct listed_code *code, const uint8_t *bytes, size_t size)
{
    size_t name_at = (const uint8_t *)code->name - bytes;
    if (code->size > CODE_SIZE_MAX || code->start + code->size < code->start ||
        code->name_length > CODE_NAME_MAX ||
        (code->name_length && (name_at > size || code->name_length > size - name_at)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (int format = 0; format < CODE_LIST_FORMATS; format++) {
        struct code_list list = {.format = format};
        for (uint64_t start = UINT64_MAX; start != list.offset && list.offset < size;) {
            start = list.offset;
            struct cursor in = cursor_over(bytes + start, MIN(size - start, CODE_LIST_WINDOW));
            for (struct listed_code code; code_list_next(&list, &in, &code);)
                check(&code, bytes, size);
        }
    }
    return 0;
}
