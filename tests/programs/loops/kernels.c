// Loops of many kinds, of which compilers vectorise some.
#include "tests/programs/loops/kernel.h"

#include <math.h>

KERNEL(add)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}

KERNEL(triad)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] + 3 * c[i];
}

KERNEL(fixed_length)
{
    for (int i = 0; i < LENGTH; i++)
        a[i] = b[i] * c[i] + 1;
}

KERNEL(polynomial)
{
    for (int i = 0; i < n; i++)
        a[i] = ((b[i] * 2 + 3) * b[i] + 4) * b[i] + 5;
}

KERNEL(quotient)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] / c[i];
}

KERNEL(root)
{
    for (int i = 0; i < n; i++)
        a[i] = sqrt(b[i]);
}

KERNEL(exponential)
{
    for (int i = 0; i < n; i++)
        a[i] = exp(b[i]);
}

KERNEL(outside_call)
{
    for (int i = 0; i < n; i++)
        a[i] = opaque(b[i]);
}

KERNEL(dot)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * c[i];
    *a = sum;
}

KERNEL(greatest)
{
    double most = 0;
    for (int i = 0; i < n; i++)
        most = b[i] > most ? b[i] : most;
    *a = most;
}

KERNEL(integer_sum)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += at[i];
    *a = sum;
}

KERNEL(integer_scale)
{
    int *out = (int *)d;
    for (int i = 0; i < n; i++)
        out[i] = at[i] * 7 + 1;
}

KERNEL(running_sum)
{
    for (int i = 1; i < n - 1; i++)
        a[i] = a[i - 1] * 0.5 + b[i];
}

KERNEL(lagging)
{
    for (int i = 3; i < n; i++)
        a[i] = a[i - 3] * a[i - 1] * 0.1 + b[i];
}

KERNEL(leading)
{
    for (int i = 0; i < n; i++)
        a[i] = a[i + 1] * 0.5 + b[i];
}

KERNEL(three_points)
{
    for (int i = 1; i < n - 1; i++)
        a[i] = b[i - 1] + b[i] + b[i + 1];
}

KERNEL(five_points)
{
    for (int j = 1; j < 8; j++)
        for (int i = 1; i < m - 1; i++)
            a[j * m + i] =
                b[j * m + i - 1] + b[j * m + i + 1] + b[(j - 1) * m + i] + b[(j + 1) * m + i];
}

KERNEL(gather)
{
    for (int i = 0; i < n; i++)
        a[i] = b[at[i]] * 2;
}

KERNEL(scatter)
{
    for (int i = 0; i < n; i++)
        a[at[i]] += b[i];
}

KERNEL(chase)
{
    int next = 1;
    for (int i = 0; i < n; i++)
        next = at[next];
    *a = next;
}

KERNEL(every_other)
{
    for (int i = 0; i < n; i++)
        a[i] = b[2 * i] + 1;
}

KERNEL(every_fortieth)
{
    for (int i = 0; i < n; i++)
        a[40 * i] = b[40 * i] * 3;
}

KERNEL(column)
{
    for (int i = 0; i < m; i++)
        a[i * m] = b[i * m] * 3;
}

KERNEL(backwards)
{
    for (int i = n - 1; i >= 0; i--)
        a[i] = b[i] * c[i];
}

KERNEL(conditional)
{
    for (int i = 0; i < n; i++)
        if (b[i] > 0.45)
            a[i] = b[i] * c[i];
}

KERNEL(choice)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] > c[i] ? b[i] : c[i];
}

KERNEL(search)
{
    int i = 0;
    while (i < n && b[i] < 9)
        i++;
    *a = i;
}

KERNEL(compress)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (b[i] > 0.45)
            a[kept++] = b[i] * 2;
}

KERNEL(single_precision)
{
    float *out = (float *)d;
    for (int i = 0; i < n; i++)
        out[i] = (float)at[i] * 0.5F + 1;
}

KERNEL(complex_product)
{
    for (int i = 0; i < n; i += 2) {
        a[i] = b[i] * c[i] - b[i + 1] * c[i + 1];
        a[i + 1] = b[i] * c[i + 1] + b[i + 1] * c[i];
    }
}

KERNEL(fill)
{
    for (int i = 0; i < n; i++)
        a[i] = 1.5;
}

KERNEL(magnitude)
{
    for (int i = 0; i < n; i++)
        a[i] = fabs(b[i]) - c[i];
}

KERNEL(bytes)
{
    unsigned char *out = (unsigned char *)d, *in = (unsigned char *)b;
    for (int i = 0; i < n; i++)
        out[i] = in[i] + 3;
}

KERNEL(remainders)
{
    int *out = (int *)d;
    for (int i = 0; i < n; i++)
        out[i] = m % (at[i] + 1);
}

OVERLAPPING_KERNEL(may_overlap)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] * c[i] + 2;
}
