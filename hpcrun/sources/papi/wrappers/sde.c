// The calls of libsde that hpcrun's reading of a counter has to make way for.
#include "hpcrun/sources/papi/sde.h"
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/papi/library.h"
#include "hpcrun/sources/papi/sde_callbacks.h"

#include <dlfcn.h>

// A libsde that only a plug-in has brought is out of NEXT's sight.
#define REAL(function)                                                                             \
    ((__typeof__(wrapper_of_##function) *)(dlsym(RTLD_NEXT, #function)                             \
                                               ?: dlsym(dlopen(SDE_LIBRARY, RTLD_LAZY),            \
                                                        #function)))

WRAPPER(int, papi_sde_register_counter_cb,
        (void *library, const char *counter, int mode, int type, sde_callback *function,
         void *argument))
{
    hpcrun_sde_relay(&function, &argument);
    return REAL(papi_sde_register_counter_cb)(library, counter, mode, type, function, argument);
}

WRAPPER(int, papi_sde_shutdown, (void *library))
{
    hpcrun_sde_remove(library, NULL);
    int status = REAL(papi_sde_shutdown)(library);
    hpcrun_sde_forget_callbacks();
    return status;
}

WRAPPER(int, papi_sde_unregister_counter, (void *library, const char *counter))
{
    hpcrun_sde_remove(library, counter);
    int status = REAL(papi_sde_unregister_counter)(library, counter);
    hpcrun_sde_forget_callbacks();
    return status;
}

WRAPPER(int, papi_sde_add_counter_to_group,
        (void *library, const char *counter, const char *group, unsigned flags))
{
    return hpcrun_sde_add_to_group(REAL(papi_sde_add_counter_to_group), library, counter, group,
                                   flags);
}

// These two read as a pointer to a new copy of all that they hold.
WRAPPER(int, papi_sde_create_recorder,
        (void *library, const char *name, size_t size, void *compare, void **recorder))
{
    hpcrun_sde_withdraw(library, name);
    return REAL(papi_sde_create_recorder)(library, name, size, compare, recorder);
}

WRAPPER(int, papi_sde_create_counting_set, (void *library, const char *name, void **set))
{
    hpcrun_sde_withdraw(library, name);
    return REAL(papi_sde_create_counting_set)(library, name, set);
}
