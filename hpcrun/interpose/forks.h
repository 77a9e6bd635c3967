// Signal-safe.
#pragma once

#include "hpcrun/runtime/process.h"

// The result of `call`, a fork that does not run the handlers of pthread_atfork, with ours run.
// Otherwise the child would go unmeasured, and could write into its parent's file.
#define FORK_BY(call)                                                                              \
    ({                                                                                             \
        bool is_ours = process_owns_state();                                                       \
        process_before_fork();                                                                     \
        long child = call;                                                                         \
        if (child == 0 && is_ours)                                                                 \
            process_after_fork_in_child();                                                         \
        else                                                                                       \
            process_after_fork_in_parent();                                                        \
        child;                                                                                     \
    })
