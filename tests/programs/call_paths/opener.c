// A library that opens another by its own RUNPATH, under a name that libunwind needs too.
#include <dlfcn.h>

void *open_neighbour(void)
{
    void *volatile handle = dlopen("liblzma.so.5", RTLD_NOW);
    return handle;
}

#ifdef EARLY
void *early_library;

__attribute__((constructor)) static void open_early(void)
{
    early_library = dlopen("./libfirst.so", RTLD_NOW);
}
#endif
