// A library with a thread, a key and a sleep of its own.
#include "scenario.h"

WORKER(in_library)

static pthread_key_t key;

static void *work(void *unused)
{
    printf("the key holds %p\n", pthread_getspecific(key));
    in_library(40);
    return unused;
}

void run(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    pthread_key_create(&key, NULL);
    printf("the key holds %p\n", pthread_getspecific(key));
    pthread_join(start_thread(work), NULL);
    pthread_join(start_thread(work), NULL);
    printf("slept %d\n", nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL));
    int result = nanosleep(&(struct timespec){.tv_nsec = -1}, NULL);
    printf("refused %d, errno %d\n", result, errno);
}
