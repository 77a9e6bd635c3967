#include "hpcrun/sources/common/wrapper.h"

struct thread *hpcrun_enter(void)
{
    return thread_enter();
}
