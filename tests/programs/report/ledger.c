// Writes known numbers of bytes from known places, so that under `hpcrun -e IO` every figure of
// every view is exact. Its argument is what relay() passes on: 200 unless given.
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#define NAMED __attribute__((noinline))
#define PUT(count) (written += write(sink, zeros, count))
#ifndef TUCKED
#define TUCKED inline __attribute__((always_inline))
#endif

static char zeros[4096];
static int sink;
static _Thread_local volatile long written;
static volatile int rounds = 5;

NAMED void leaf(size_t count)
{
    PUT(count); // the leaf's line
}

NAMED void relay(size_t count)
{
    leaf(count);
    written++;
}

NAMED void recurse(int depth)
{
    PUT(10);
    if (depth > 1)
        recurse(depth - 1);
    written++;
}

static TUCKED void tucked(void)
{
    PUT(7);
}

NAMED void nested(void)
{
    for (int i = 0; i < rounds; i++) { // the outer loop
        PUT(3);
        for (int j = 0; j < rounds; j++) // the inner loop
            PUT(1);
        tucked();
    }
}

NAMED void *worker(void *count)
{
    leaf((uintptr_t)count);
    return NULL;
}

NAMED void spawn(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, worker, (void *)1000);
    pthread_create(&second, NULL, worker, (void *)3000);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}

int main(int argc, char **argv)
{
    sink = open("/dev/null", O_WRONLY);
    leaf(100); // the direct call
    relay(argc > 1 ? strtoul(argv[1], NULL, 10) : 200);
    recurse(rounds);
    nested();
    spawn();
    return read(open("/dev/zero", O_RDONLY), zeros, 885) != 885;
}
