// recursion DEPTH: two functions call each other that many times, with an allocation in between.
#include <stdlib.h>

static long descend(long depth);

__attribute__((noinline)) static long allocate(long depth)
{
    void *volatile block = malloc(8);
    free(block);
    return descend(depth - 1) + 1;
}

__attribute__((noinline)) static long descend(long depth)
{
    return depth > 0 ? allocate(depth) + 1 : 0;
}

int main(int argc, char **argv)
{
    return argc != 2 || descend(strtol(argv[1], NULL, 10)) < 0;
}
