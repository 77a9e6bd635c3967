// The calls that change a process's user, root or namespaces. Afterwards it may no longer reach its
// measurement file by name.
// Signal-safe.
#include "hpcrun/loader/copy.h"
#include "hpcrun/runtime/process.h"
#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/raw_syscall.h"

#include <sched.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

static void before_becoming(uid_t user)
{
    if (user != (uid_t)-1 && user != RAW_SYSCALL(geteuid) && process_is_measured()) {
        storage_make_room_ahead();
        copies_await(); // A copier shares the program's memory, and would keep its privileges.
    }
}

EXPORT int setuid(uid_t user)
{
    before_becoming(user);
    return NEXT(setuid)(user);
}

EXPORT int seteuid(uid_t effective)
{
    before_becoming(effective);
    return NEXT(seteuid)(effective);
}

EXPORT int setreuid(uid_t real, uid_t effective)
{
    before_becoming(effective);
    return NEXT(setreuid)(real, effective);
}

EXPORT int setresuid(uid_t real, uid_t effective, uid_t saved)
{
    before_becoming(effective);
    return NEXT(setresuid)(real, effective, saved);
}

EXPORT int chroot(const char *root)
{
    if (process_is_measured())
        storage_make_room_ahead();
    return NEXT(chroot)(root);
}

// The result of `call`, which fails with EINVAL in a process that has several threads.
#define AS_ONLY_THREAD(call)                                                                       \
    ({                                                                                             \
        int result = call;                                                                         \
        if (result != 0 && errno == EINVAL && process_has_one_thread()) {                          \
            storage_suspend();                                                                     \
            result = call;                                                                         \
            int error = errno;                                                                     \
            storage_resume();                                                                      \
            errno = error;                                                                         \
        }                                                                                          \
        result;                                                                                    \
    })

EXPORT int unshare(int flags)
{
    return AS_ONLY_THREAD(NEXT(unshare)(flags));
}

EXPORT int setns(int fd, int kind)
{
    return AS_ONLY_THREAD(NEXT(setns)(fd, kind));
}
