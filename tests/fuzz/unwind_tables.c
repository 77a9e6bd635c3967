// The input is what a linker puts in memory: .eh_frame_hdr, then .eh_frame.
#include "hpcrun/unwind/rule.h"
#include "tests/fuzz/fuzz.h"

enum { ADDRESS = 0x100000, MOST_ENTRIES = 50 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct eh_index index;
    if (!eh_index_parse(&(struct eh_section){bytes, size, .address = ADDRESS}, &index) ||
        index.frames_address - ADDRESS > size)
        return 0;
    size_t skipped = index.frames_address - ADDRESS, offset = 0;
    struct eh_section frames = {bytes + skipped, size - skipped, .address = index.frames_address,
                                .is_debug_frame = size % 2};
    struct fde entry, found;
    for (int i = 0; i < MOST_ENTRIES && eh_frame_next(&frames, &offset, &entry); i++) {
        uint64_t middle = entry.start + (entry.end - entry.start) / 2;
        rule_from_table(&entry, entry.end - 1);
        if (!eh_frame_find(&frames, &index, middle, &found))
            continue;
        if (middle < found.start || middle >= found.end)
            abort();
        rule_from_table(&found, middle);
    }
    return 0;
}
