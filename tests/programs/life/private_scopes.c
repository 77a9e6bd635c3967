// Opens ./libprivate.so so that it finds libc before any preload.
#include "scenario.h"

#include <dlfcn.h>

static void run_twice(void *(*open_library)(void))
{
    for (int i = 0; i < 2; i++) {
        void *library = open_library();
        REQUIRE(library);
        ((void (*)(void))dlsym(library, "run"))();
        dlclose(library);
    }
}

static void *open_deep(void)
{
    return dlopen("./libprivate.so", RTLD_LAZY | RTLD_DEEPBIND);
}

static void *open_apart(void)
{
    return dlmopen(LM_ID_NEWLM, "./libprivate.so", RTLD_LAZY);
}

static void deep(void)
{
    run_twice(open_deep);
}

static void apart(void)
{
    run_twice(open_apart);
}

// The library lies on the program's RUNPATH.
static void by_search(void)
{
    printf("found %d\n", dlmopen(LM_ID_NEWLM, "libprivate.so", RTLD_LAZY) != NULL);
}

PLAY(SCENARIO(deep), SCENARIO(apart), SCENARIO(by_search))
