// Signal-safe.
#include "libcommon/guest/descriptors.h"

#include "libcommon/guest/raw_syscall.h"

#include <limits.h>
#include <sys/resource.h>

#include "libcommon/guest/signal_safe.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

// Without close_range (Linux 5.9) each number takes a call, and the limit can be a billion.
enum { TRIED_MAX = 1 << 16 };

void descriptors_close_all_but(int kept)
{
    if (RAW_SYSCALL(close_range, kept + 1, UINT_MAX, 0) != 0) {
        struct rlimit limit = {0};
        RAW_SYSCALL(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
        for (rlim_t fd = kept + 1; fd < limit.rlim_cur && fd < TRIED_MAX; fd++)
            RAW_SYSCALL(close, fd);
    }
    for (int fd = 0; fd < kept; fd++)
        RAW_SYSCALL(close, fd);
}
