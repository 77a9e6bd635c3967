// A library that opens another by its own RUNPATH, under a name that libunwind needs too.
#include <dlfcn.h>

void *open_neighbour(void)
{
    void *volatile handle = dlopen("liblzma.so.5", RTLD_NOW);
    return handle;
}
