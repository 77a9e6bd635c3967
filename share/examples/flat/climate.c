// A model with 128 small terms, each in a function of its own. Macros write them, to keep it short.
#include <stdio.h>

enum { STEPS = 130, ROUNDS = 60 * 1000 };

static unsigned long state = 1;

#define DEFINE(n)                                                                                  \
    __attribute__((noinline)) static void term_##n(void)                                           \
    {                                                                                              \
        for (int i = 0; i < ROUNDS; i++)                                                           \
            state = state * state + (n);                                                           \
    }
#define CALL(n) term_##n();
#define FOUR(DO, n) DO(n##1) DO(n##2) DO(n##3) DO(n##4)
#define SIXTEEN(DO, n) FOUR(DO, n##1) FOUR(DO, n##2) FOUR(DO, n##3) FOUR(DO, n##4)
#define TRANSPORT(DO) SIXTEEN(DO, 1) SIXTEEN(DO, 2)
#define CHEMISTRY(DO)                                                                              \
    SIXTEEN(DO, 3) SIXTEEN(DO, 4) SIXTEEN(DO, 5) SIXTEEN(DO, 6) SIXTEEN(DO, 7) SIXTEEN(DO, 8)

TRANSPORT(DEFINE)
CHEMISTRY(DEFINE)

static void transport(void)
{
    TRANSPORT(CALL)
}

static void chemistry(void)
{
    CHEMISTRY(CALL)
}

int main(void)
{
    for (int step = 0; step < STEPS; step++) {
        transport();
        chemistry();
    }
    printf("state %lu\n", state);
    return 0;
}
