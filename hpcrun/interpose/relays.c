#include "hpcrun/interpose/relays.h"

#include <stdatomic.h>
#include <string.h>

// Three octal digits number them.
#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define THIRTY_TWO(DO, n, a, b, c, d)                                                              \
    EIGHT(DO, n##a) EIGHT(DO, n##b) EIGHT(DO, n##c) EIGHT(DO, n##d)
#define SIXTY_FOUR(DO, n) THIRTY_TWO(DO, n, 0, 1, 2, 3) THIRTY_TWO(DO, n, 4, 5, 6, 7)
#define EACH_RELAY(DO) SIXTY_FOUR(DO, 00) SIXTY_FOUR(DO, 01)
enum { RELAY_COUNT = 128 };

static struct relay relays[RELAY_COUNT];
static atomic_uint used;

#define DEFINE(number)                                                                             \
    static long relay_##number(long a, long b, long c, long d, long e, long f, long g)             \
    {                                                                                              \
        return relays[number].run(&relays[number], (long[]){a, b, c, d, e, f, g});                 \
    }
EACH_RELAY(DEFINE)

// A switch, because a table of addresses would be relocated in every process.
static void *function_of(unsigned number)
{
#define CASE(number)                                                                               \
    case number:                                                                                   \
        return relay_##number;
    switch (number) {
        EACH_RELAY(CASE)
    }
    return NULL;
}

// Two threads that race only spend two relays on one purpose.
void *relay_make(struct relay relay)
{
    for (unsigned i = 0; i < used && i < RELAY_COUNT; i++)
        if (memcmp(&relays[i], &relay, sizeof relay) == 0)
            return function_of(i);
    unsigned number = used < RELAY_COUNT ? used++ : RELAY_COUNT;
    if (number < RELAY_COUNT)
        relays[number] = relay;
    return function_of(number);
}
