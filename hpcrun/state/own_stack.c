// Signal-safe.
#include "hpcrun/state/own_stack.h"

#include "hpcrun/state/arch/arch.h"
#include "libcommon/primitives/masked_lock.h"

#include <sys/mman.h>

#include "libcommon/primitives/signal_safe.h"

enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = 64 * 1024 };

// A guarded stack takes two of the mappings that the kernel allows a process, as each of the
// program's own does. So in a program with very many threads the later ones go without a guard, and
// many share a mapping.
enum { GUARDED_MAX = 1024, STACKS_PER_MAPPING = 64 };

THREAD_LOCAL bool own_stack_is_installed;

static uint8_t *map_stack(void)
{
    static uint8_t *spare;
    static unsigned spare_count;
    enum { SIZE = GUARD_SIZE + STACK_SIZE };
    if (!spare_count) {
        unsigned count = live_thread_count < GUARDED_MAX ? 1 : STACKS_PER_MAPPING;
        // The other half is for the call paths of the threads that are measured.
        if (!address_space_has_room((size_t)count * SIZE, 2) ||
            !(spare = pages_map((size_t)count * SIZE)))
            return NULL;
        RAW_SYSCALL(mprotect, spare, GUARD_SIZE, PROT_NONE);
        spare_count = count;
    }
    return spare + (size_t)--spare_count * SIZE;
}

uintptr_t own_stack_create(void)
{
    uint8_t *pages = map_stack();
    return pages ? (uintptr_t)pages + GUARD_SIZE : 0;
}

void own_stack_assign(struct thread *thread, uintptr_t low)
{
    thread->own_stack_low = low;
    thread->own_stack_high = low + STACK_SIZE;
}

void own_stack_destroy(struct thread *thread)
{
    pages_unmap((void *)(thread->own_stack_low - GUARD_SIZE), GUARD_SIZE + STACK_SIZE);
    thread->own_stack_low = thread->own_stack_high = 0;
}

int own_stack_install(const struct thread *thread)
{
    stack_t stack = {.ss_sp = (void *)thread->own_stack_low, .ss_size = STACK_SIZE};
    int result = RAW_SYSCALL(sigaltstack, &stack, NULL);
    own_stack_is_installed = result == 0;
    return result;
}

void own_stack_uninstall(void)
{
    own_stack_is_installed = false;
    RAW_SYSCALL(sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void thread_run_on_own_stack(struct thread *thread, void (*work)(void *), void *argument)
{
    if (own_stack_is_in_use(thread)) {
        work(argument);
        return;
    }
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    call_on_stack(argument, work, thread->own_stack_high);
    signal_mask_change(SIG_SETMASK, mask);
}

__asm__(".pushsection .text\n"
        ".globl call_on_stack\n"
        ".hidden call_on_stack\n"
        ".type call_on_stack, %function\n"
        ".p2align 4\n"
        "call_on_stack:\n"
        ".cfi_startproc\n" CALL_ON_STACK_BODY "ret\n"
        ".cfi_endproc\n"
        ".size call_on_stack, . - call_on_stack\n"
        ".popsection");
