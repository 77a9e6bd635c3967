// Makes a large measurement quickly, with exactly known totals, for timing a merge.
//
// Every thread walks random paths of one binary call tree (16 levels, 131,071 calls) and
// writes one byte at the bottom, so that `hpcrun -e IO` takes a sample there.
//
//   cc -O2 -g -pthread swarm.c -o swarm
//   hpcrun -e IO -o m ./swarm [PROCESSES [THREADS [PATHS]]]      (defaults: 256, 4, 500)
//
// "IO Bytes Written" must total PROCESSES * THREADS * PATHS.
#include "functions.h"
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEVELS = 16, MAX_THREADS = 1024 };

static int sink, paths;
static pthread_barrier_t all_started;

typedef long step_fn(int depth, uint64_t place, unsigned turns);
static step_fn *const steps[256];

#define STEP(n)                                                                                    \
    __attribute__((noinline)) static long step_##n(int depth, uint64_t place, unsigned turns)      \
    {                                                                                              \
        place = (place + (turns & 1) + 0x##n * 2 + 1) * 6364136223846793005u;                      \
        return (depth ? steps[place >> 56](depth - 1, place, turns >> 1) : write(sink, "", 1)) +   \
               1;                                                                                  \
    }
ALL(STEP)
static step_fn *const steps[256] = {ALL(NAME)};

static void *walk(void *argument)
{
    unsigned seed = (unsigned)(uintptr_t)argument;
    pthread_barrier_wait(&all_started); // Live together, so no thread inherits another's profile.
    for (int i = 0; i < paths; i++)
        steps[0](LEVELS, 1, (unsigned)rand_r(&seed));
    return NULL;
}

static void run_threads(int process, int threads)
{
    pthread_t ids[MAX_THREADS];
    pthread_barrier_init(&all_started, NULL, (unsigned)threads);
    for (int t = 1; t < threads; t++)
        pthread_create(&ids[t], NULL, walk, (void *)(uintptr_t)(process * threads + t));
    walk((void *)(uintptr_t)(process * threads));
    for (int t = 1; t < threads; t++)
        pthread_join(ids[t], NULL);
}

int main(int argc, char **argv)
{
    int processes = argc > 1 ? atoi(argv[1]) : 256, threads = argc > 2 ? atoi(argv[2]) : 4;
    paths = argc > 3 ? atoi(argv[3]) : 500;
    if (processes < 1 || threads < 1 || threads > MAX_THREADS || paths < 1) {
        fprintf(stderr, "usage: swarm [PROCESSES [THREADS [PATHS]]]\n");
        return 2;
    }
    const char *number = getenv("SWARM_PROCESS");
    if (number) {
        sink = open("/dev/null", O_WRONLY);
        run_threads(atoi(number), threads);
        return 0;
    }
    for (int p = 0; p < processes; p++) {
        char text[16];
        snprintf(text, sizeof text, "%d", p);
        setenv("SWARM_PROCESS", text, 1);
        if (fork() == 0) {
            execv(argv[0], argv);
            _exit(127);
        }
        wait(NULL);
    }
    return 0;
}
