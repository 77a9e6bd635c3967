#include "hpcrun/sources/common/wrappers/wrapper.h"

struct thread *hpcrun_enter(void)
{
    return thread_enter();
}
