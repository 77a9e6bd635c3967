// A library that opens another by its own RUNPATH.
#include <dlfcn.h>

void *open_neighbour(void)
{
    void *volatile handle = dlopen("libneighbour.so", RTLD_NOW);
    return handle;
}
