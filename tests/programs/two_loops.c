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

int main(void)
{
    while (clock() < CLOCKS_PER_SEC * 3 / 10) {
        heavy();
        light();
    }
    return 0;
}
