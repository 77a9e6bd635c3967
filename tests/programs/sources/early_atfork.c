// Has a handler for fork that was registered before hpcrun's, as a library's constructor does.
#include "known.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int sink = -1;

static void writes_and_waits(void)
{
    CHECK(write(sink, "x", 1) == 1);
    CHECK(pthread_mutex_timedlock(&mutex, &(struct timespec){0}) != 0);
}

static void register_handler(void)
{
    pthread_atfork(NULL, writes_and_waits, writes_and_waits);
}
__attribute__((section(".preinit_array"),
               used)) static void (*const first)(void) = register_handler;

int main(void)
{
    sink = open("/dev/null", O_WRONLY);
    pthread_mutex_lock(&mutex);
    for (int i = 0; i < 5; i++) {
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
    return 0;
}
