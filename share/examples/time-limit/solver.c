// Newton's method with a tolerance finer than a float can hold, so it never converges.
#include <math.h>
#include <stdio.h>

static float solve(float square, float tolerance)
{
    float root = square;
    while (fabsf(root * root - square) > tolerance)
        root = (root + square / root) / 2;
    return root;
}

int main(void)
{
    for (int square = 1; square <= 10; square++)
        printf("the root of %d is %f\n", square, solve((float)square, 1e-9F));
    return 0;
}
