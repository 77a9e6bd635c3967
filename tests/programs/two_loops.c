// Spends three parts of its time on one line, and one part on another.
#include <time.h>

#define SPIN(rounds) for (volatile unsigned i = 0; i < (rounds); i++)

__attribute__((noinline)) static void heavy(void)
{
    SPIN(3000000); // </code><img src=x onerror=alert(1)>
}

__attribute__((noinline)) static void light(void)
{
    SPIN(1000000);
}

// By the clock, since the speed of such a loop varies severalfold on one processor.
int main(void)
{
    while (clock() < CLOCKS_PER_SEC * 9 / 40)
        heavy();
    while (clock() < CLOCKS_PER_SEC * 12 / 40)
        light();
    return 0;
}
