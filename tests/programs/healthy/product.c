// A matrix product whose inner loop runs along rows.
#include "tests/programs/life/scenario.h"

enum { ORDER = 192 };
static double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];

NAMED static void multiply(void)
{
    for (int i = 0; i < ORDER; i++)
        for (int k = 0; k < ORDER; k++)
            for (int j = 0; j < ORDER; j++)
                c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < ORDER; i++)
        a[i][i] = b[i][ORDER - 1 - i] = argc;
    FOR_MS(400) multiply();
    return !(c[0][ORDER - 1] > 0);
}
