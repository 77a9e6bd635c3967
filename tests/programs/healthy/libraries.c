// Spends its time in FFTW and in the system's BLAS, whose loops are not the user's to change.
#include "tests/programs/life/scenario.h"

void *fftw_plan_dft_2d(int rows, int columns, double *in, double *out, int sign, unsigned flags);
void fftw_execute(void *plan);
void dgemm_(const char *a_form, const char *b_form, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *a_rows, const double *b,
            const int *b_rows, const double *beta, double *c, const int *c_rows);

enum { FFTW_ESTIMATE = 1 << 6, SIDE = 128 };
static double in[2 * SIDE * SIDE] = {1}, out[2 * SIDE * SIDE];

int main(void)
{
    void *plan = fftw_plan_dft_2d(SIDE, SIDE, in, out, -1, FFTW_ESTIMATE);
    FOR_MS(200) fftw_execute(plan);
    const int side = SIDE;
    const double one = 1;
    FOR_MS(200) dgemm_("T", "T", &side, &side, &side, &one, in, &side, in, &side, &one, out, &side);
    return !(out[0] > 0);
}
