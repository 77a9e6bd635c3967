// libhpctoolkit.so: what a program calls when it runs without hpcrun, whose preload hides these.
#include "hpcrun/api/fortran_names.h"

EXPORT void hpctoolkit_sampling_start(void)
{
}

EXPORT void hpctoolkit_sampling_stop(void)
{
}

EXPORT int hpctoolkit_sampling_is_active(void)
{
    return 0;
}
