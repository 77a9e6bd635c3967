// Runs a known number of instructions in each of two functions.
#include "known.h"

__attribute__((always_inline)) static inline void run(long instructions)
{
    long turns = instructions / 2;
#ifdef __x86_64__
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
#else
    __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns) : : "cc");
#endif
}

KEPT static void run_140_million(void)
{
    run(140000000);
}

KEPT static void run_60_million(void)
{
    run(60000000);
}

int main(void)
{
    run_140_million();
    run_60_million();
}
