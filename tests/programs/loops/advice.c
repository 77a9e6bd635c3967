// Slow loops. Where the cure is an edit, NAME_mended has it. advice.txt says what each is told.
#include "tests/programs/loops/kernel.h"

#include <math.h>
#include <stdlib.h>

OVERLAPPING_KERNEL(product)
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < m; k++)
                a[i * m + j] += b[i * m + k] * c[k * m + j];
}

OVERLAPPING_KERNEL(product_mended)
{
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < m; k++)
            for (int j = 0; j < m; j++)
                a[i * m + j] += b[i * m + k] * c[k * m + j];
}

OVERLAPPING_KERNEL(columns)
{
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            a[i * SIDE + j] = b[i * SIDE + j] * 2;
}

OVERLAPPING_KERNEL(columns_mended)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            a[i * SIDE + j] = b[i * SIDE + j] * 2;
}

KERNEL(polynomial)
{
    for (int i = 0; i < n; i++)
        a[i] = ((b[i] * 2 + 3) * b[i] + 4) * b[i] + 5;
}

KERNEL(dot)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * c[i];
    *a = sum;
}

KERNEL(exponential)
{
    for (int i = 0; i < n; i++)
        a[i] = exp(b[i]);
}

KERNEL(root)
{
    for (int i = 0; i < n; i++)
        a[i] = sqrt(b[i]);
}

KERNEL(outside_call)
{
    for (int i = 0; i < n; i++)
        a[i] = opaque(b[i]);
}

OVERLAPPING_KERNEL(overlap)
{
    for (int i = 0; i < m / 2; i++) {
        a[i] = b[i] * c[0] + b[i + m] * c[1];
        a[i + 2 * m] = b[i + 3 * m] * c[2] + c[i + m];
        d[i] = b[i + 4 * m] * c[3] + c[i + 2 * m];
        d[i + 3 * m] = b[i + 5 * m] * c[4] + c[i + 4 * m];
    }
}

OVERLAPPING_KERNEL(overlap_mended)
{
#pragma omp simd
    for (int i = 0; i < m / 2; i++) {
        a[i] = b[i] * c[0] + b[i + m] * c[1];
        a[i + 2 * m] = b[i + 3 * m] * c[2] + c[i + m];
        d[i] = b[i + 4 * m] * c[3] + c[i + 2 * m];
        d[i + 3 * m] = b[i + 5 * m] * c[4] + c[i + 4 * m];
    }
}

KERNEL(rows)
{
    for (int j = 0; j < 8; j++)
        for (int i = 1; i < m; i++)
            a[j * m + i] = a[j * m + i - 1] * 0.5 + b[j * m + i];
}

KERNEL(rows_mended)
{
    for (int top = 0; top < 8; top += 4) {
        double last[4];
        for (int j = 0; j < 4; j++)
            last[j] = a[(top + j) * m];
        for (int i = 1; i < m; i++)
#pragma GCC unroll 4
            for (int j = 0; j < 4; j++)
                a[(top + j) * m + i] = last[j] = last[j] * 0.5 + b[(top + j) * m + i];
    }
}

KERNEL(scratch)
{
    for (int i = 0; i < n; i++) {
        double *volatile pair = malloc(2 * sizeof *pair);
        pair[1] = b[i];
        a[i] = pair[1];
        free(pair);
    }
}

KERNEL(scratch_mended)
{
    double *volatile pair = malloc(2 * sizeof *pair);
    for (int i = 0; i < n; i++) {
        pair[1] = b[i];
        a[i] = pair[1];
    }
    free(pair);
}

// Neither order is better.
KERNEL(transpose)
{
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] = b[j * m + i];
}

KERNEL(gather)
{
    for (int i = 0; i < n; i++)
        a[i] = b[at[i]] * c[i] + b[i] * 3 + 1;
}

KERNEL(recurrence)
{
    double x = *b;
    for (int i = 0; i < n; i++)
        a[i] = x = x * 0.5 + b[i];
}

// The sine's argument is its own last result, which waits on the stack during the call.
KERNEL(pendulum)
{
    double angle = *b;
    for (int i = 0; i < n; i++)
        angle += 0.01 * (b[i] - sin(angle));
    *a = angle;
}

// Neither of the next two sums can be reordered, since each of its values is used.
KERNEL(falling)
{
    double height = 0, speed = 0;
    for (int i = 0; i < n; i++) {
        speed += 0.01 * b[i];
        height += 0.01 * speed;
    }
    *a = height;
}

KERNEL(running_sum)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        a[i] = 0.3 * (sum += b[i]);
}

// Each row needs the one before it.
KERNEL(sweep)
{
    for (int j = 1; j < 8; j++)
        for (int i = 1; i < m; i++)
            a[j * m + i] = 0.5 * (a[j * m + i - 1] + a[(j - 1) * m + i]);
}

KERNEL(extended)
{
    long double sum = 0;
    for (int i = 0; i < n; i++)
        sum += (long double)b[i] * c[i] + b[i];
    *a = (double)sum;
}
