// Signal-safe.
#include "hpcrun/unwind/stack_memory.h"

#include "hpcrun/loader/readable.h"
#include "libcommon/primitives/raw_syscall.h"

#include <sys/mman.h>

#include "libcommon/primitives/signal_safe.h"

enum { LARGEST_PAGE = 64 * 1024 };

void stack_memory_init(struct stack_memory *memory, const struct thread *thread)
{
    uintptr_t low = page_floor((uintptr_t)__builtin_frame_address(0));
    bool is_own = thread->stack_low <= low && low < thread->stack_high;
    memory->own = is_own ? (struct window){low, thread->stack_high - low}
                         : (struct window){thread->stack_high, 0};
}

// A stack without a limit may have other mappings, such as a coroutine's, within its reach.
static bool is_mapped_throughout(uintptr_t low, uintptr_t high)
{
    // msync rejects an address within a page, and finds any hole.
    for (uintptr_t page = SMALLEST_PAGE; page <= LARGEST_PAGE; page *= 4)
        if (RAW_SYSCALL(msync, low & -page, high - (low & -page), MS_ASYNC) == 0)
            return true;
    return false;
}

void stack_memory_reach(struct stack_memory *memory, const struct thread *thread, uintptr_t sp)
{
    uintptr_t low = page_floor(sp);
    if (low >= thread->stack_low && low < memory->own.low &&
        is_mapped_throughout(low, memory->own.low) && is_readable(low, 1))
        memory->own = (struct window){low, thread->stack_high - low};
}

bool stack_memory_read(struct stack_memory *memory, uintptr_t address, uintptr_t *word)
{
    if (!window_holds_word(memory->own, address) && !window_holds_word(memory->other, address)) {
        if (!is_readable(address, sizeof *word))
            return false;
        memory->other = (struct window){page_floor(address), SMALLEST_PAGE};
    }
    *word = load_word(address);
    return true;
}
