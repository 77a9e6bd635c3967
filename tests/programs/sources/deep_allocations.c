// Allocates in deep recursions through two functions whose frames are alike. Each block's size is
// one more than the number of `right` frames above it, so that every call path can be checked.
#include "known.h"

#include <alloca.h>

enum { DEPTH = 900 };

static int goes_right[DEPTH], allocates_from;
// Not in registers, whose values would tell the paths apart before the stack does.
static volatile int depth = -1, rights;

KEPT static void allocate(void)
{
    void *volatile block = malloc(1 + rights);
    free(block);
}

#ifdef SIZED_FRAMES
#define GROW_FRAME() *(volatile char *)alloca(16 + depth % 2 * 16) = 0
#else
#define GROW_FRAME() (void)0
#endif

static void left(void), right(void);

#define LEVEL(name, is_right)                                                                      \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        depth++, rights += (is_right);                                                             \
        GROW_FRAME();                                                                              \
        if (depth >= allocates_from)                                                               \
            allocate();                                                                            \
        if (depth + 1 < DEPTH)                                                                     \
            (goes_right[depth + 1] ? right : left)();                                              \
        depth--, rights -= (is_right);                                                             \
    }
LEVEL(left, 0)
LEVEL(right, 1)

// Every round has a number of `right` frames of its own, and so paths of its own.
int main(void)
{
    left();
    // One frame changes far above the only allocation, and all below it are as they were.
    allocates_from = DEPTH - 1;
    for (int level = 1; level < DEPTH - 1; level += 7) {
        goes_right[level] = 1;
        left();
    }
    // Too irregular to have a pattern.
    for (int round = 0; round < 100; round++) {
        int level = 1 + rand() % (DEPTH - 2);
        if (!goes_right[level]++)
            left();
    }
}
