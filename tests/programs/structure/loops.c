// One function for each shape of control flow. A test finds a line by the word in its comment.
#include <stdlib.h>

#define KEPT __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

volatile int sink;

KEPT void nest(int count)
{
    for (int i = 0; i < count; i++) { // outer
        sink = i;
        for (int j = 0; j < sink; j++) { // middle
            sink = j;
            for (int k = 0; k < sink; k++) // inner
                sink = k;                  // innermost_body
        }
    }
}

KEPT void several_back_edges(void)
{
    while (sink != 100) { // several
        if (sink == 3)
            continue;
        if (sink == 5) {
            sink = 6; // before_continue
            continue;
        }
        sink = 7;
    }
}

KEPT void two_entries(int skip)
{
    if (skip)
        goto second;
first:
    sink += 1; // first_entry
second:
    sink += 2; // second_entry
    if (sink < 1000)
        goto first;
}

KEPT void jump_table(const volatile unsigned char *steps)
{
    while (*steps) { // switching
        switch (*steps++) {
        case 1:
            sink += 11; // first_case
            break;
        case 2:
            sink *= 13;
            break;
        case 3:
            sink ^= 17;
            break;
        case 4:
            sink /= 19;
            break;
        case 5:
            sink = 23; // leaving_case
            return;
        case 6:
            sink %= 29;
            break;
        case 7:
            sink |= 31;
            break;
        case 8:
            sink &= 37; // last_case
            break;
        default:
            break;
        }
    }
}

KEPT void computed_goto(const volatile unsigned char *steps)
{
    static const void *const labels[] = {&&stop, &&add, &&multiply};
    goto *labels[*steps++];
add:
    sink += 3; // threaded_add
    goto *labels[*steps++];
multiply:
    sink *= 5; // threaded_multiply
    goto *labels[*steps++];
stop:
    sink = 0; // threaded_stop
}

KEPT __attribute__((noreturn)) void give_up(void)
{
    abort();
}

KEPT __attribute__((cold)) void complain(void)
{
    sink = -1;
}

KEPT void dead_ends(int count)
{
    for (int i = 0; i < count; i++) { // guarded
        if (sink == 41)
            exit(3); // exit_call
        if (sink == 43)
            give_up(); // own_dead_end
        if (sink == 47) {
            complain(); // cold_call
            sink = 48;
        }
    }
}

KEPT int pong(int count);

KEPT int ping(int count)
{
    return count > sink ? pong(count - 1) : 0;
}

KEPT int pong(int count)
{
    return count > sink ? ping(count - 1) : 1;
}

INLINED void step(int value)
{
    sink = value * sink; // step_body
}

INLINED void sweep(int count)
{
    for (int i = 0; i < count; i++) // sweep_loop
        step(i);                    // step_call
}

KEPT void inlined_nest(int count)
{
    for (int round = 0; round < count; round++) // rounds
        sweep(sink);                            // sweep_call
}

int main(int argc, char **argv)
{
    nest(argc);
    dead_ends(argc);
    inlined_nest(argc);
    if (argc > 5) {
        several_back_edges();
        two_entries(argc);
        jump_table((const unsigned char *)argv[0]);
        computed_goto((const unsigned char *)argv[1]);
    }
    return ping(argc);
}
