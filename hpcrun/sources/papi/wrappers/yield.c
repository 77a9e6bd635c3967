// A thread can run only one event set for each component, so ours make way for the program's.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/papi/papi.h"

#include <papi.h>

// A PAPI that a plug-in brought is out of NEXT's sight, but is the one that hpcrun has loaded too.
#define AFTER_YIELDING(function)                                                                   \
    ({                                                                                             \
        __typeof__(function) *ours = hpcrun_papi_yield(#function), *next = NEXT(function);         \
        next ? next : ours;                                                                        \
    })

WRAPPER(int, PAPI_create_eventset, (int *event_set))
{
    __typeof__(PAPI_create_eventset) *create = AFTER_YIELDING(PAPI_create_eventset);
    return create ? create(event_set) : PAPI_ENOINIT;
}

WRAPPER(void, PAPI_shutdown, (void))
{
    __typeof__(PAPI_shutdown) *shut_down = AFTER_YIELDING(PAPI_shutdown);
    if (shut_down)
        shut_down();
}
