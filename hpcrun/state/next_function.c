#include "hpcrun/state/next_function.h"

#include <dlfcn.h>

// The linker's bounds of the section that NEXT fills.
extern struct next_function __start_hpcrun_next[] __attribute__((visibility("hidden")));
extern struct next_function __stop_hpcrun_next[] __attribute__((visibility("hidden")));

void *next_function_find(struct next_function *next)
{
    void *address = dlsym(RTLD_NEXT, next->name);
    if (next->version && address == dlvsym(RTLD_NEXT, next->name, next->old_version))
        address = dlvsym(RTLD_NEXT, next->name, next->version);
    if (!address || next->version)
        dlerror(); // The program must not find our failure there.
    return next->address = address;
}

void next_functions_find_all(void)
{
    for (struct next_function *next = __start_hpcrun_next; next < __stop_hpcrun_next; next++)
        if (!next->address)
            next_function_find(next);
}
