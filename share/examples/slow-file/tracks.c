// Moves particles, and writes their tracks. It flushes every line, which makes each a system call.
#include <stdio.h>

enum { PARTICLES = 20000, STEPS = 20 };

static void log_position(FILE *track, int particle, int position)
{
    fprintf(track, "%d %d\n", particle, position);
    fflush(track);
}

static void save_state(int step, const int *positions)
{
    char path[32];
    snprintf(path, sizeof path, "state-%02d.bin", step);
    FILE *state = fopen(path, "w");
    if (state) {
        fwrite(positions, sizeof *positions, PARTICLES, state);
        fclose(state);
    }
}

int main(void)
{
    static int positions[PARTICLES];
    FILE *track = fopen("track.txt", "w");
    if (!track)
        return 1;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < PARTICLES; i++)
            log_position(track, i, positions[i] += i % 7);
        save_state(step, positions);
    }
    return fclose(track) != 0;
}
