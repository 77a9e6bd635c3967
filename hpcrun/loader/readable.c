// Signal-safe.
#include "hpcrun/loader/readable.h"

#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>

#include "libcommon/primitives/signal_safe.h"

// The kernel reads a new signal mask before it rejects what to do with it. Unlike a pipe this needs
// no descriptor, and unlike process_vm_readv no sandbox forbids it.
static bool page_is_readable(uintptr_t page)
{
    enum { NO_SUCH_OPERATION = -1, KERNEL_MASK_SIZE = 8 };
    return page &&
           RAW_SYSCALL(rt_sigprocmask, NO_SUCH_OPERATION, page, 0, KERNEL_MASK_SIZE) == -EINVAL;
}

size_t readable_bytes(uintptr_t address, size_t size)
{
    size_t good = 0;
    while (good < size && page_is_readable(page_floor(address + good)))
        good = page_floor(address + good) + SMALLEST_PAGE - address;
    return good < size ? good : size;
}
