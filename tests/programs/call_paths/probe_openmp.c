// Looks for an OpenMP runtime the way that libraries with optional threading do.
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) void GOMP_barrier(void);

int main(void)
{
    return puts(GOMP_barrier || dlsym(RTLD_DEFAULT, "GOMP_parallel") ? "found" : "none") < 0;
}
