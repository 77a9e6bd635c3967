// Works in two threads and a child. It calls nothing that hpcrun needs for itself, so that all of
// that can be replaced.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef ROUNDS
#define ROUNDS 30000
#endif

#ifdef ASAN_OPTIONS
const char *__asan_default_options(void)
{
    return ASAN_OPTIONS;
}
#endif

static void *work(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        char *volatile block = malloc(1000);
        for (volatile int i = 0; i < 1000; i++)
            block[i] = (char)i;
        free(block);
    }
    return unused;
}

int main(void)
{
    pthread_t thread;
    int status;
    pid_t child = fork();
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    if (child)
        return waitpid(child, &status, 0) != child || status || write(1, "ok\n", 3) != 3;
}
