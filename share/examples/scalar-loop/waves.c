// Correlates two signals. The compiler may not reorder a floating-point sum, so it adds the
// products one by one.
#include <stdio.h>

enum { LENGTH = 4096, SHIFTS = 384 * 1024 };

static float pulse[LENGTH], echo[LENGTH + SHIFTS];

static float overlap(const float *first, const float *second, int length)
{
    float sum = 0;
    for (int i = 0; i < length; i++)
        sum += first[i] * second[i];
    return sum;
}

int main(void)
{
    for (int i = 0; i < LENGTH; i++)
        pulse[i] = echo[i + 1000] = (float)(i * i % 17 - 8);
    int best = 0;
    float most = 0;
    for (int shift = 0; shift < SHIFTS; shift++) {
        float match = overlap(pulse, echo + shift, LENGTH - 1);
        best = match > most ? shift : best;
        most = match > most ? match : most;
    }
    printf("the echo comes after %d samples\n", best);
    return 0;
}
