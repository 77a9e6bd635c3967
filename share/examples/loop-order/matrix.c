// Multiplies two matrices with the loops in the wrong order: the innermost walks down a column of
// b, and misses the cache at every step.
#include <stdio.h>

enum { N = 768 };

static double a[N][N], b[N][N], c[N][N];

static void fill(double matrix[N][N], int seed)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i][j] = (i * seed + j) % 7;
}

static void multiply(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[k][j];
}

static double trace(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += c[i][i];
    return sum;
}

int main(void)
{
    for (int step = 1; step <= 3; step++) {
        fill(a, step);
        fill(b, step + 1);
        multiply();
    }
    printf("trace %.0f\n", trace());
    return 0;
}
