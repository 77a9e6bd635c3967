// The input is what the bounds server sends to hpcrun after it has been given a path.
#include "hpcrun/loader/bounds_reply.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/cursor.h"
#include "tests/fuzz/fuzz.h"

static bool receive(void *input, void *bytes, size_t size)
{
    if (size > BOUNDS_MAX_WORDS * sizeof(uint64_t))
        abort();
    const uint8_t *next = cursor_take(input, size);
    return next && memcpy(bytes, next, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct cursor input = cursor_over(bytes, size);
    struct bounds_table table = bounds_reply_read((struct bounds_channel){receive, &input});
    for (size_t width = 1; width <= 2; width++) {
        for (size_t i = 0; i < table.count; i += 1 + table.count / 16) {
            const uint64_t *record = bounds_record_before(&table, width, table.words[i]);
            if (record && (record + width > table.words + table.count || *record > table.words[i]))
                abort();
        }
    }
    pages_unmap((void *)table.words, table.size);
    return 0;
}
