// Signal-safe.
#include "hpcrun/state/own_stack.h"

#include "libcommon/primitives/masked_lock.h"

#if defined(__x86_64__)
#include "hpcrun/state/arch/x86_64.h"
#else
#include "hpcrun/state/arch/aarch64.h"
#endif

#include <sys/mman.h>

#include "libcommon/primitives/signal_safe.h"

enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = 64 * 1024 };

bool own_stack_create(struct thread *thread)
{
    if (thread->own_stack_low)
        return true;
    uint8_t *pages = pages_map(GUARD_SIZE + STACK_SIZE);
    if (!pages)
        return false;
    RAW_SYSCALL(mprotect, pages, GUARD_SIZE, PROT_NONE);
    thread->own_stack_low = (uintptr_t)pages + GUARD_SIZE;
    thread->own_stack_high = thread->own_stack_low + STACK_SIZE;
    return true;
}

void own_stack_destroy(struct thread *thread)
{
    pages_unmap((void *)(thread->own_stack_low - GUARD_SIZE), GUARD_SIZE + STACK_SIZE);
    thread->own_stack_low = thread->own_stack_high = 0;
}

int own_stack_install(const struct thread *thread)
{
    stack_t stack = {.ss_sp = (void *)thread->own_stack_low, .ss_size = STACK_SIZE};
    return RAW_SYSCALL(sigaltstack, &stack, NULL);
}

void own_stack_uninstall(void)
{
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
