// An adaptive time stepper that forgets to free its saved state when it rejects a step.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWNS = 1024, STEPS = 4000 };

static double *copy_history(const double *state)
{
    double *copy = malloc(UNKNOWNS * sizeof *copy);
    return copy ? memcpy(copy, state, UNKNOWNS * sizeof *copy) : NULL;
}

static bool try_step(double *state, int step)
{
    double *history = copy_history(state);
    if (!history)
        abort();
    for (int i = 1; i < UNKNOWNS; i++)
        state[i] = (history[i - 1] + history[i]) / 2;
    if (step % 4 == 0) {
        memcpy(state, history, UNKNOWNS * sizeof *state);
        return false;
    }
    free(history);
    return true;
}

int main(void)
{
    static double state[UNKNOWNS] = {1};
    int accepted = 0;
    for (int step = 0; step < STEPS; step++)
        accepted += try_step(state, step);
    printf("%d steps accepted, last value %.3f\n", accepted, state[UNKNOWNS - 1]);
    return 0;
}
