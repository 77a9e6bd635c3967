// Loops that compilers rewrite. A test finds a line by the word in its comment.
void multiply(int n, double *restrict a, double *restrict b, double *restrict c)
{
    for (int i = 0; i < n; i++)         // rows
        for (int k = 0; k < n; k++)     // terms
            for (int j = 0; j < n; j++) // columns
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void shared(int n, double *restrict a, const double *restrict b)
{
#pragma omp parallel for            // directive
    for (int i = 0; i < n; i++)     // shared
        for (int j = 0; j < n; j++) // within_shared
            a[i] += b[j * n + i];
}

void chunks(int n, volatile double *a)
{
#pragma omp parallel for schedule(static, 4)
    for (int i = 0; i < n; i++) // chunked
        a[i] *= 3;              // chunk_body
}

void lanes(int n, float *a, const float *b)
{
#pragma omp simd
    for (int i = 0; i < n; i++) // lanes
        a[i] *= b[i];           // lane_body
}

int search(const volatile int *next)
{
    int at = 0;
    for (;;) { // endless
        at = next[at];
        if (next[at] < 0)
            return at;
    }
}

#define EACH(count) for (int i = 0; i < (count); i++)

void hidden(int n, volatile int *a)
{
    do {
        EACH(n) a[i] = 0; // from_macro
    } while (0);
}

int main(void)
{
    return 0;
}
