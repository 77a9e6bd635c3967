// Usage: opens_among_threads [full]
// Checks that a new descriptor gets the lowest free number while threads start. With `full`, none
// is free. Each of the 300 threads touches 10 pages.
#include "known.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static atomic_bool has_started;

KEPT static void *touch_10(void *unused)
{
    has_started = true;
    size_t page = getpagesize();
    volatile char *pages =
        mmap(NULL, 10 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < 10; i++)
        pages[i * page] = 1;
    munmap((void *)pages, 10 * page);
    return unused;
}

int main(int argc, char **argv)
{
    (void)argv;
    int lowest = open("/dev/null", O_RDONLY);
    close(lowest);
    if (argc > 1) {
        CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){lowest + 1, lowest + 1}) == 0);
        CHECK(dup(0) == lowest);
    }
    for (int i = 0; i < 300; i++) {
        pthread_t id;
        has_started = false;
        CHECK(pthread_create(&id, NULL, touch_10, NULL) == 0);
        for (int tries = 0; argc == 1 && !has_started && tries < 500; tries++)
            CHECK(dup(0) == lowest && close(lowest) == 0);
        pthread_join(id, NULL);
    }
    return 0;
}
