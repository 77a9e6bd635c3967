// Signal-safe.
#include "hpcrun/loader/bounds_reply.h"

#include "libcommon/primitives/arena.h"

#include "libcommon/primitives/signal_safe.h"

int64_t bounds_reply_expect(struct bounds_channel channel, enum syserv_type type)
{
    struct syserv_mesg message = {0};
    bool received = channel.receive(channel.context, &message, sizeof message);
    return received && message.magic == SYSERV_MAGIC && message.type == (int32_t)type ? message.len
                                                                                      : -1;
}

struct bounds_table bounds_reply_read(struct bounds_channel channel)
{
    int64_t count = bounds_reply_expect(channel, SYSERV_OK);
    if (count <= 0 || count > BOUNDS_MAX_WORDS)
        return (struct bounds_table){0};
    size_t size = count * sizeof(uint64_t);
    uint64_t *words = pages_map(size);
    struct syserv_fnbounds_info info = {0};
    if (words && channel.receive(channel.context, words, size) &&
        channel.receive(channel.context, &info, sizeof info) && info.magic == FNBOUNDS_MAGIC &&
        info.num_entries <= (uint64_t)count)
        return (struct bounds_table){words, info.num_entries, size};
    pages_unmap(words, size);
    return (struct bounds_table){0};
}

const uint64_t *bounds_record_before(const struct bounds_table *table, size_t width,
                                     uint64_t elf_addr)
{
    size_t low = 0, high = table->count / width;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->words[middle * width] <= elf_addr)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &table->words[(low - 1) * width] : NULL;
}
