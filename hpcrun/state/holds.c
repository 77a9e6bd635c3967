// Signal-safe.
#include "hpcrun/state/holds.h"

#include "libcommon/primitives/raw_syscall.h"

#include "libcommon/primitives/signal_safe.h"

atomic_uint process_holds = HOLD_UNMEASURED;
pid_t process_id;

bool process_owns_state(void)
{
    return RAW_SYSCALL(getpid) == process_id;
}

bool process_is_measured(void)
{
    return !(process_holds & HOLD_UNMEASURED) && process_owns_state();
}
