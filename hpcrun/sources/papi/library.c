#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct papi_library papi;
static void *handle;

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

static void *open_library(int flags)
{
    // A second PAPI beside the program's would be bound to the first one's variables.
    Dl_info programs;
    void *function = dlsym(RTLD_DEFAULT, "PAPI_library_init");
    if (function && dladdr(function, &programs))
        return dlopen(programs.dli_fname, RTLD_NOW | RTLD_LOCAL | flags);
    char soname[32];
    snprintf(soname, sizeof soname, "libpapi.so.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
             PAPI_VERSION_MINOR(PAPI_VERSION));
    void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL | flags);
    return library ? library : dlopen("libpapi.so", RTLD_NOW | RTLD_LOCAL | flags);
}

const char *papi_library_load(bool with_sde, void (*adopt)(void *handle))
{
    if (handle)
        return NULL;
    if (with_sde && !dlsym(RTLD_DEFAULT, "papi_sde_init"))
        dlopen(SDE_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    void *programs = open_library(RTLD_NOLOAD), *library = programs ? programs : open_library(0);
    if (!library)
        return "libpapi.so is not installed or not on LD_LIBRARY_PATH";
    if (adopt && !programs)
        adopt(library);
    bool complete = true;
#define FIND(name) complete &= (papi.name = dlsym(library, "PAPI_" #name)) != NULL;
    EACH_PAPI_FUNCTION(FIND)
#undef FIND
    int status = complete ? papi.library_init(PAPI_VER_CURRENT) : PAPI_EINVAL;
    if (status == PAPI_EINVAL || (status > 0 && status != PAPI_VER_CURRENT))
        return "the PAPI that was found is not the version that hpcrun was built with";
    if (status < 0 || (status = papi.thread_init(thread_id)) != PAPI_OK)
        return papi.strerror(status);
    handle = library;
    return NULL;
}

bool papi_library_unload(void)
{
    if (handle)
        dlclose(handle);
    handle = open_library(RTLD_NOLOAD);
    return !handle;
}

void *papi_library_find(const char *function)
{
    return handle ? dlsym(handle, function) : NULL;
}

bool papi_component_overflows(const PAPI_component_info_t *component)
{
    // Others claim to as well, but poll from a timer of the whole process.
    return strcmp(component->name, "perf_event") == 0;
}

bool papi_name_is_sde(const char *name)
{
    return strncmp(name, SDE_PREFIX, strlen(SDE_PREFIX)) == 0;
}

#endif
