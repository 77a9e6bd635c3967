// Built without unwind tables or frame pointers. No function here reaches its return by running
// straight ahead, so each can be understood only from its start.
#include "work.h"

FRAME __attribute__((noreturn)) void leaf(void)
{
    volatile char frame[200];
    frame[0] = 0;
    spin(150);
    REQUIRE(wait(NULL) < 0 && errno == ECHILD);
    exit(frame[0]);
}

FRAME __attribute__((noreturn)) void middle(int size)
{
    volatile char frame[size];
    frame[0] = 0;
    (void)frame;
    leaf();
}

FRAME __attribute__((noreturn)) void outer(int size)
{
    volatile char frame[1000];
    frame[0] = 0;
    middle(size + frame[0]);
}

FRAME int main(int argc, char **argv)
{
    (void)argv;
    outer(argc * 50);
}
