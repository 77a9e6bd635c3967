// Uses the conditions of glibc before 2.3.2, as binaries that were linked without libpthread do.
// As a program it runs by itself; `old_condition LIBRARY` runs its copy in a deeply bound library.
#include "known.h"

#include <dlfcn.h>
#include <pthread.h>

__asm__(".symver pthread_cond_init, pthread_cond_init@GLIBC_2.2.5\n"
        ".symver pthread_cond_signal, pthread_cond_signal@GLIBC_2.2.5\n"
        ".symver pthread_cond_wait, pthread_cond_wait@GLIBC_2.2.5\n"
        ".symver pthread_cond_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition;
static int is_ready;

static void *announce(void *unused)
{
    pthread_mutex_lock(&mutex);
    is_ready = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int converse(void);

int converse(void)
{
    pthread_cond_init(&condition, NULL);
    pthread_mutex_lock(&mutex);
    for (int is_timed = 0; is_timed < 2; is_timed++) {
        pthread_t thread;
        pthread_create(&thread, NULL, announce, NULL);
        for (is_ready = 0; !is_ready;)
            CHECK(0 == (is_timed ? pthread_cond_timedwait(&condition, &mutex,
                                                          &(struct timespec){.tv_sec = 1L << 40})
                                 : pthread_cond_wait(&condition, &mutex)));
        pthread_join(thread, NULL);
    }
    return pthread_mutex_unlock(&mutex);
}

int main(int argc, char **argv)
{
    if (argc == 1)
        return converse();
    void *library = dlopen(argv[1], RTLD_LAZY | RTLD_DEEPBIND);
    CHECK(library);
    return ((int (*)(void))dlsym(library, "converse"))();
}
