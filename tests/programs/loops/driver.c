// Usage: PROGRAM MILLISECONDS KERNEL...   runs each kernel for that much CPU time
//        PROGRAM xCOUNT KERNEL...         runs each that many times
// It is linked with -rdynamic to a file of kernels, which it finds by their names.
#include "tests/programs/life/scenario.h"
#include "tests/programs/loops/kernel.h"

#include <dlfcn.h>

static double arrays[4][SIDE * SIDE] __attribute__((aligned(64)));
static int indexes[SIDE * SIDE] __attribute__((aligned(64)));

// In a file of its own, so that no kernel can inline it.
double opaque(double x)
{
    return 0.5 * x + 0.25;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        for (int k = 0; k < 4; k++)
            arrays[k][i] = 0.3 + 0.1 * k + 0.01 * (i % 13);
        indexes[i] = i * 37 % LENGTH;
    }
    for (int k = 2; k < argc; k++) {
        void (*kernel)(double *, double *, double *, double *, int *, int, int) =
            dlsym(RTLD_DEFAULT, argv[k]);
        REQUIRE(kernel);
        for (long count = argv[1][0] == 'x' ? atol(argv[1] + 1) : 0; count > 0; count--)
            kernel(arrays[0], arrays[1], arrays[2], arrays[3], indexes, LENGTH, SIDE);
        FOR_MS(atof(argv[1]))
        for (int again = 0; again < 4; again++)
            kernel(arrays[0], arrays[1], arrays[2], arrays[3], indexes, LENGTH, SIDE);
    }
    return 0;
}
