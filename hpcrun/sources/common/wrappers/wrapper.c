#include "hpcrun/sources/common/wrapper.h"

#include <dlfcn.h>

// A look-up at a wrapper's first call could run in a signal handler, or free the text that the
// program has just had from dlerror.
__attribute__((constructor)) static void find_real_functions(void)
{
    struct thread *thread = hpcrun_enter();
    next_functions_find_all();
    while (dlerror())
        continue;
    sample_leave(thread);
}
