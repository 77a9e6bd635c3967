// Signal-safe.
#include "hpcrun/runtime/dispositions.h"

#include "hpcrun/runtime/process.h"
#include "hpcrun/runtime/restart.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/state/guarded_read.h"
#include "libcommon/primitives/masked_lock.h"

#include "libcommon/primitives/signal_safe.h"

struct disposition {
    union {
        sighandler_t plain;
        signal_handler *handler;
    };
    uint64_t mask;
    int flags;
};

static struct disposition asked[NSIG];
// Apart from `asked`, for a signal that is delivered just as its disposition changes.
static signal_handler *latest_handlers[NSIG];
static struct masked_lock lock;

static bool is_handler(sighandler_t handler)
{
    return handler != SIG_DFL && handler != SIG_IGN;
}

static bool is_watched_as_fatal(int number)
{
    uint64_t others = signal_bit(SIGKILL) | signal_bit(SIGSTOP) | signal_bit(SIGCHLD) |
                      signal_bit(SIGCONT) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) |
                      signal_bit(SIGTTOU) | signal_bit(SIGURG) | signal_bit(SIGWINCH);
    return signal_bit(number) & ~others;
}

static int install(int number, signal_handler *handler)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_mask = {{UINT64_MAX}},
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    return __sigaction(number, &action, NULL);
}

static bool is_faulting_instruction(int number, const siginfo_t *info)
{
    bool is_precise = info && info->si_code > 0 && info->si_code != SI_KERNEL;
    return is_precise && (number == SIGSEGV || number == SIGFPE || number == SIGILL ||
                          (number == SIGBUS && info->si_code != BUS_MCEERR_AO));
}

// The same signal comes again once this returns, so a core dump shows the program's own state.
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    guarded_read_recover(number, info);
    pid_t pid = RAW_SYSCALL(getpid), tid = RAW_SYSCALL(gettid);
    if (pid == 1 && (!info || info->si_code <= 0)) { // The first process of a container ignores it.
        thread_signals.samples_taken++;              // so its wait goes on
        return;
    }
    process_end(END_SIGNAL, number);
    __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (!is_faulting_instruction(number, info) &&
        (!info || RAW_SYSCALL(rt_tgsigqueueinfo, pid, tid, number, info) != 0))
        RAW_SYSCALL(tgkill, pid, tid, number);
}

// A handler that ran inside hpcrun would go unmeasured, and one that jumped away would leave the
// thread inside for good. A signal cannot wait if it is a fault, has a place in a queue, or has
// already used up its handler.
static bool postpone(int number, siginfo_t *info, ucontext_t *context)
{
    uint64_t faults = signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGFPE) |
                      signal_bit(SIGILL) | signal_bit(SIGTRAP) | signal_bit(SIGSYS) |
                      signal_bit(SIGABRT);
    struct thread *thread = current_thread;
    if (!thread || !thread->inside || thread->is_ending || signal_bit(number) & faults ||
        number >= __SIGRTMIN || asked[number].flags & SA_RESETHAND)
        return false;
    signal_mask_change(SIG_BLOCK, signal_bit(number));
    sigaddset(&context->uc_sigmask, number);
    __atomic_fetch_or(&thread->postponed_signals, signal_bit(number), __ATOMIC_RELAXED);
    RAW_SYSCALL(rt_tgsigqueueinfo, RAW_SYSCALL(getpid), RAW_SYSCALL(gettid), number, info);
    return true;
}

// NULL if the signal has to wait.
__attribute__((noinline)) static signal_handler *prepare_delivery(int number, siginfo_t *info,
                                                                  void *context)
{
    guarded_read_recover(number, info);
    if (postpone(number, info, context))
        return NULL;
    thread_signals.handlers_run++;
    // A debugger's trap belongs to the instruction that it stopped at.
    if (context && !(asked[number].flags & SA_RESTART) && number != SIGTRAP)
        restart_undo(context);
    signal_handler *handler = latest_handlers[number];
    if (asked[number].flags & SA_RESETHAND) {
        asked[number].plain = SIG_DFL;
        if (is_watched_as_fatal(number) && !(claimed_signals & signal_bit(number)))
            install(number, on_fatal_signal);
    }
    if (number == SIGABRT && process_is_measured()) // If the handler returns, abort bypasses us.
        storage_save();
    return handler;
}

// Has no locals to keep, so it ends in a jump and leaves no frame in the program's backtraces.
static void on_program_signal(int number, siginfo_t *info, void *context)
{
    signal_handler *handler = prepare_delivery(number, info, context);
    if (handler)
        handler(number, info, context);
}

void dispositions_deliver_claimed(int number, siginfo_t *info, void *context)
{
    struct disposition disposition = asked[number];
    if (disposition.plain == SIG_DFL) {
        on_fatal_signal(number, info, context);
    } else if (disposition.plain != SIG_IGN) {
        uint64_t mask = signal_bits(&((ucontext_t *)context)->uc_sigmask) | disposition.mask;
        signal_mask_change(SIG_SETMASK,
                           mask | (disposition.flags & SA_NODEFER ? 0 : signal_bit(number)));
        on_program_signal(number, info, context);
    }
}

static void remember(int number, const struct sigaction *action)
{
    if (is_handler(action->sa_handler))
        latest_handlers[number] = action->sa_sigaction;
    asked[number] = (struct disposition){.plain = action->sa_handler,
                                         .mask = signal_bits(&action->sa_mask),
                                         .flags = action->sa_flags};
}

// What the kernel has, as the program would have found it.
static int query(int number, struct sigaction *old)
{
    if (__sigaction(number, NULL, old) != 0)
        return -1;
    bool is_ours = old->sa_sigaction == on_fatal_signal || claimed_signals & signal_bit(number);
    if (!is_ours && NEXT(sigaction)(number, NULL, old) != 0)
        return -1;
    const struct disposition *disposition = &asked[number];
    if (old->sa_sigaction == on_program_signal) {
        old->sa_sigaction = latest_handlers[number];
        old->sa_flags &= ~SA_SIGINFO | disposition->flags;
        old->sa_mask.__val[0] |= disposition->mask & claimed_signals;
    } else if (is_ours) {
        *old = (struct sigaction){.sa_handler = disposition->plain,
                                  .sa_mask = {{disposition->mask}},
                                  .sa_flags = disposition->flags};
    }
    return 0;
}

static int change(int number, const struct sigaction *action)
{
    remember(number, action);
    if (claimed_signals & signal_bit(number))
        return 0;
    if (action->sa_handler == SIG_DFL && is_watched_as_fatal(number))
        return install(number, on_fatal_signal);
    struct sigaction real = *action;
    if (is_handler(action->sa_handler)) {
        real.sa_sigaction = on_program_signal;
        real.sa_flags |= SA_SIGINFO;
    }
    signals_without_claimed(&action->sa_mask, &real.sa_mask);
    return NEXT(sigaction)(number, &real, NULL);
}

int dispositions_change(int number, const struct sigaction *action, struct sigaction *old)
{
    if (signals_serve_library(number, action, old))
        return 0;
    struct sigaction was;
    int result = query(number, &was);
    if (result == 0 && action && !process_owns_state()) {
        result = NEXT(sigaction)(number, action, NULL);
    } else if (result == 0 && action) {
        masked_lock_take(&lock);
        result = change(number, action);
        masked_lock_release(&lock);
    }
    if (result == 0 && old)
        *old = was;
    return result;
}

bool dispositions_is_fatal(int number)
{
    struct sigaction real = {0};
    return is_watched_as_fatal(number) && __sigaction(number, NULL, &real) == 0 &&
           real.sa_sigaction == on_fatal_signal;
}

void dispositions_take_over(int number, signal_handler *handler)
{
    struct sigaction was;
    if (query(number, &was) == 0)
        remember(number, &was);
    install(number, handler);
}

void dispositions_start(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction was;
        if (is_watched_as_fatal(number) && __sigaction(number, NULL, &was) == 0 &&
            was.sa_handler == SIG_DFL)
            install(number, on_fatal_signal);
    }
}

void dispositions_after_fork(void)
{
    lock = (struct masked_lock){0};
}
