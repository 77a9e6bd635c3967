// Takes libcommon/mpi through its paces, on however many ranks it is given.
//
//   ranks_drill BYTES [fail|abort]
//
// Passes messages of BYTES bytes in every way and checks them. Rank 0 prints the number of ranks.
#include "libcommon/messages/message.h"
#include "libcommon/mpi/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct error err;

static void expect(bool holds, const char *what)
{
    if (!holds) {
        error_set(&err, "%s went wrong", what);
        ranks_abort(&err);
    }
}

static uint8_t byte_at(size_t offset, int sender)
{
    return (uint8_t)(offset + offset / 65521 + sender);
}

static GBytes *message_of(int sender, size_t size)
{
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = byte_at(i, sender);
    return g_bytes_new_take(bytes, size);
}

static void expect_message(GBytes *message, int sender, size_t size, const char *what)
{
    const uint8_t *bytes = g_bytes_get_data(message, NULL);
    expect(g_bytes_get_size(message) == size, what);
    for (size_t i = 0; i < size; i++)
        expect(bytes[i] == byte_at(i, sender), what);
    g_bytes_unref(message);
}

static void pass_messages(size_t size)
{
    int self = ranks_self();
    g_autoptr(GBytes) own = message_of(self, size);
    expect_message(ranks_share(self == 0 ? own : NULL), 0, size, "a broadcast");
    if (self > 0) {
        ranks_post(0, own);
        ranks_send(0, NULL, 0);
    }
    for (int sender = 1; self == 0 && sender < ranks_count(); sender++) {
        expect_message(ranks_receive(sender), sender, size, "a posted message");
        expect_message(ranks_receive(sender), sender, 0, "an empty message");
    }
}

static void reduce(void)
{
    uint64_t self = ranks_self(), count = ranks_count();
    uint64_t sum = self + 1, below = self + 1, least = self ? UINT64_MAX : 5, most = least;
    ranks_reduce(&sum, 1, RANKS_SUM);
    ranks_reduce(&least, 1, RANKS_MIN);
    ranks_reduce(&most, 1, RANKS_MAX);
    ranks_sum_below(&below, 1);
    expect(sum == count * (count + 1) / 2 && below == self * (self + 1) / 2, "a sum");
    expect(least == 5 && most == (count > 1 ? UINT64_MAX : 5), "an extreme");
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return message_usage("how many bytes?");
    if (!ranks_start(RANKS_IF_LAUNCHED, &err))
        return message_fail(&err);
    if (ranks_is_spare())
        return EXIT_SUCCESS;
    pass_messages(strtoull(argv[1], NULL, 10));
    reduce();
    bool fails = argc > 2 && ranks_self() == ranks_count() - 1;
    expect(!fails || strcmp(argv[2], "abort") != 0, "something");
    bool agreed = ranks_agree(!fails || error_set(&err, "the disk is full"), &err);
    if (ranks_self() == 0 && agreed)
        printf("%d ranks\n", ranks_count());
    else if (ranks_self() == 0)
        message_fail(&err);
    ranks_finish();
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}
