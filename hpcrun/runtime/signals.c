// Signal-safe.
#include "hpcrun/runtime/signals.h"

#include "hpcrun/runtime/dispositions.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/state/own_stack.h"
#include "libcommon/primitives/masked_lock.h"

#include <errno.h>

#include "libcommon/primitives/signal_safe.h"

uint64_t claimed_signals;
THREAD_LOCAL struct thread_signals thread_signals;

static struct claim {
    sample_test *is_sample;
    sample_handler *handler;
    void (*library_handler)(int, siginfo_t *, void *);
} claims[NSIG];

struct delivery {
    int number;
    siginfo_t *info;
    ucontext_t *context;
};

static inline void take_sample(void *argument)
{
    const struct delivery *delivery = argument;
    const struct claim *claim = &claims[delivery->number];
    if (claim->handler) {
        struct thread *thread = thread_enter();
        claim->handler(thread, delivery->info, delivery->context);
        sample_leave(thread);
    } else if ((uintptr_t)claim->library_handler > (uintptr_t)SIG_IGN) {
        claim->library_handler(delivery->number, delivery->info, delivery->context);
    }
    if (!sampling_is_on())
        process_say_why_stopped();
}

// The program has blocked its own signal: it stays pending, at the cost of our samples meanwhile.
static void defer(int number, siginfo_t *info, ucontext_t *context)
{
    sigaddset(&context->uc_sigmask, number);
    thread_signals.deferred |= signal_bit(number);
    RAW_SYSCALL(rt_tgsigqueueinfo, RAW_SYSCALL(getpid), RAW_SYSCALL(gettid), number, info);
}

static void on_claimed_signal(int number, siginfo_t *info, void *context)
{
    thread_signals.samples_taken++;
    if (!claims[number].is_sample(info)) {
        if (thread_signals.hidden & signal_bit(number))
            defer(number, info, context);
        else
            dispositions_deliver_claimed(number, info, context);
        return;
    }
    struct thread *thread = current_thread;
    if (!thread)
        return;
    int saved_errno = errno;
    struct delivery delivery = {number, info, context};
    uint64_t postponed = thread->postponed_signals; // Only the interrupted code can unblock them.
    thread->postponed_signals = 0;
    if (own_stack_is_in_use(thread))
        take_sample(&delivery);
    else
        call_on_stack(&delivery, take_sample, thread->own_stack_high);
    thread->postponed_signals = postponed;
    errno = saved_errno;
}

void signals_claim(int number, sample_test *is_sample, sample_handler *handler)
{
    claims[number] = (struct claim){.is_sample = is_sample, .handler = handler};
    dispositions_take_over(number, on_claimed_signal);
    claimed_signals |= signal_bit(number);
}

bool signals_serve_library(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!(claimed_signals & signal_bit(number)) || claims[number].handler || !thread_is_inside())
        return false;
    struct sigaction was = {.sa_sigaction = claims[number].library_handler, .sa_flags = SA_SIGINFO};
    if (action)
        claims[number].library_handler = action->sa_sigaction;
    if (old)
        *old = was;
    return true;
}

bool signals_is_sample(const siginfo_t *info)
{
    return claimed_signals & signal_bit(info->si_signo) && claims[info->si_signo].is_sample(info);
}

void signals_start_thread(uint64_t hidden)
{
    thread_signals.deferred = 0;
    thread_signals.hidden = claimed_signals; // for one that is pending already
    thread_signals.hidden =
        hidden | (signal_mask_change(SIG_UNBLOCK, claimed_signals) & claimed_signals);
}

uint64_t signals_hide(int how, uint64_t set)
{
    uint64_t named = set & claimed_signals;
    if (how == SIG_BLOCK) {
        thread_signals.hidden |= named;
    } else if (how == SIG_UNBLOCK) {
        thread_signals.hidden &= ~named;
        thread_signals.deferred &= ~named;
    } else if (how == SIG_SETMASK) {
        thread_signals.hidden = named;
        thread_signals.deferred = 0;
    }
    return how == SIG_UNBLOCK ? set : set & ~named;
}

const sigset_t *signals_without_claimed(const sigset_t *set, sigset_t *copy)
{
    if (!set)
        return NULL;
    *copy = (sigset_t){{signal_bits(set) & ~claimed_signals}};
    return copy;
}
