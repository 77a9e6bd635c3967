// Writes known numbers of bytes: 100 from `first`, 20 from a thread's `second`, 3 from a child's
// `third`. With an argument it then creates that file, and waits until it is gone to write 4000
// more.
#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static const char bytes[4000];
static volatile char pages[1 << 20];
static int sink;
static volatile long written;

__attribute__((noinline)) static void first(size_t size)
{
    written += write(sink, bytes, size);
}

__attribute__((noinline)) static void *second(void *unused)
{
    written += write(sink, bytes, 20);
    return unused;
}

__attribute__((noinline)) static void third(void)
{
    written += write(sink, bytes, 3);
}

int main(int argc, char **argv)
{
    sink = open("/dev/null", O_WRONLY);
    for (size_t i = 0; i < sizeof pages; i += 4096)
        pages[i] = 1;
    first(100);
    pthread_t thread;
    pthread_create(&thread, NULL, second, NULL);
    pthread_join(thread, NULL);
    if (fork() == 0) {
        third();
        _exit(0);
    }
    wait(NULL);
    if (argc > 1) {
        close(creat(argv[1], 0666));
        for (int naps = 0; naps < 6000 && access(argv[1], F_OK) == 0; naps++)
            usleep(10000);
        first(4000);
    }
    return 0;
}
