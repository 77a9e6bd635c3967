// Spends a millisecond in each library that its arguments name. With -DLIBRARY it is such a
// library.
#include <dlfcn.h>
#include <time.h>

#ifdef LIBRARY
volatile long sink;

void work(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 1000; clock() < end;)
        for (int i = 0; i < 10000; i++)
            sink += i;
}
#else
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        if (!library)
            return 1;
        ((void (*)(void))dlsym(library, "work"))();
    }
    return 0;
}
#endif
