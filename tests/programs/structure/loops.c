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
        if (sink == 5) { // between_continues
            sink = 6;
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

// Enough cases, and different enough, for every compiler to make a table of them.
#define CASE(number, action)                                                                       \
    case number:                                                                                   \
        sink action(number) + 3;                                                                   \
        break;
#define FOUR_CASES(first)                                                                          \
    CASE(first, +=) CASE((first) + 1, *=) CASE((first) + 2, ^=) CASE((first) + 3, /=)
#define EIGHT_CASES(first) FOUR_CASES(first) FOUR_CASES((first) + 4)
#define CASES(first) EIGHT_CASES(first) EIGHT_CASES((first) + 8) FOUR_CASES((first) + 16)

KEPT void jump_tables(const volatile unsigned char *steps)
{
    while (*steps) { // switching
        switch (*steps++) {
            CASES(1) // cases_inside
        case 21:
            sink = 23; // leaving_case
            return;
        }
    }
    switch (steps[1]) {
        CASES(40) // cases_after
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
        if (sink == 41) {
            sink = 42; // before_exit
            exit(3);
        }
        if (sink == 43) {
            sink = 44; // before_giving_up
            give_up();
        }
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

#ifdef __x86_64__
KEPT void from_the_future(int count)
{
    for (int i = 0; i < count; i++) { // futuristic
        // An EVEX instruction from an unassigned map. Its last byte alone would be a return.
        __asm__ volatile(".byte 0x62, 0xf7, 0x7c, 0x18, 0x01, 0xc3");
        sink = i; // after_unknown
    }
}
#endif

int main(int argc, char **argv)
{
    nest(argc);
    dead_ends(argc);
    inlined_nest(argc);
    if (argc > 5) {
        several_back_edges();
        two_entries(argc);
        jump_tables((const unsigned char *)argv[0]);
        computed_goto((const unsigned char *)argv[1]);
    }
    return ping(argc);
}
