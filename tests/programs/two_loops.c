// Spends three parts of its time in one loop and one in another.
#include <time.h>

static volatile unsigned long sink;

__attribute__((noinline)) static void heavy(void)
{
    for (unsigned i = 0; i < 3000000; i++)
        sink += i; // </code><img src=x onerror=alert(1)>
}

__attribute__((noinline)) static void light(void)
{
    for (unsigned i = 0; i < 1000000; i++)
        sink += i;
}

int main(void)
{
    while (clock() < CLOCKS_PER_SEC * 3 / 10) {
        heavy();
        light();
    }
    return 0;
}
