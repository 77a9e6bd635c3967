#include "hpcrun/runtime/threads.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/runtime/sources.h"
#include "hpcrun/state/own_stack.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/masked_lock.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/param.h>
#include <sys/resource.h>

extern void *__libc_stack_end;

// A thread's state and the start of its arena. Most threads never map memory of their own.
enum { FIRST_MEMORY_SIZE = 16 * 1024 };

static THREAD_LOCAL unsigned destructor_rounds;
// They outlast the thread's state, for a forked child.
static THREAD_LOCAL struct stacks {
    uintptr_t low, high, own_low, own_high;
} stacks;

static struct threads {
    struct thread *idle;
    uint32_t profile_count;
    struct arena arena;
    // Guards `idle`, `arena`, and making profiles in the order of their numbers. No mutex will do:
    // other tools wrap those, and have forgotten an ending thread before we have.
    struct plain_lock lock;
} threads;
static pthread_key_t end_key;

// The kernel's name for the CPU clock of a thread of this process.
static clockid_t cpu_clock_of(pid_t tid)
{
    enum { PER_THREAD = 4, EXACT = 2 };
    return (clockid_t)(~(unsigned)tid << 3 | PER_THREAD | EXACT);
}

void thread_update_cpu_time(struct thread *thread)
{
    struct timespec time = {0};
    if (thread->tid && RAW_SYSCALL(clock_gettime, cpu_clock_of(thread->tid), &time) == 0)
        thread->profile.stored->cpu_ns = timespec_to_ns(&time) + thread->cpu_offset_ns;
}

void threads_update_cpu_time(void)
{
    for (struct thread *thread = newest_thread; thread; thread = thread->next)
        thread_update_cpu_time(thread);
}

static struct thread *thread_new(void)
{
    struct thread *thread = arena_allocate(&threads.arena, FIRST_MEMORY_SIZE);
    if (!thread)
        return NULL;
    thread->arena = (struct arena){(uint8_t *)(thread + 1), FIRST_MEMORY_SIZE - sizeof *thread};
    if (!profile_init(&thread->profile, threads.profile_count, &thread->arena))
        return NULL;
    threads.profile_count++;
    thread->next = newest_thread;
    newest_thread = thread;
    return thread;
}

static struct thread *with_own_stack(struct thread *thread)
{
    if (thread && own_stack_create(thread))
        return thread;
    process_stop_measuring("cannot measure another thread", ENOMEM);
    return NULL;
}

struct thread *thread_acquire(void)
{
    plain_lock_take(&threads.lock);
    struct thread *thread = threads.idle;
    if (thread)
        threads.idle = thread->next_idle;
    else
        thread = thread_new();
    plain_lock_release(&threads.lock);
    return with_own_stack(thread);
}

void thread_release(struct thread *thread)
{
    plain_lock_take(&threads.lock);
    thread->next_idle = threads.idle;
    threads.idle = thread;
    plain_lock_release(&threads.lock);
}

static void begin(struct thread *thread, int64_t cpu_so_far_ns)
{
    thread->inside = true;
    thread->is_ending = false;
    thread->stack_low = stacks.low;
    thread->stack_high = stacks.high;
    if (stacks.own_low != thread->own_stack_low)
        own_stack_install(thread);
    stacks.own_low = thread->own_stack_low;
    stacks.own_high = thread->own_stack_high;
    thread->cpu_offset_ns = (int64_t)thread->profile.stored->cpu_ns - cpu_so_far_ns;
    thread->tid = RAW_SYSCALL(gettid);
    current_thread = thread;
    live_thread_count++;

    pthread_setspecific(end_key, thread);
    signals_start_thread(thread->launch.hidden_signals);
    profile_begin_thread(&thread->profile, thread->launch.creation, clock_now_ns());
    call_path_thread_start(thread);
    SOURCES_CALL(thread_start, thread);
    sample_leave(thread);
}

void thread_start(struct thread *thread)
{
    // glibc keeps a thread's descriptor at the top of its stack.
    stacks.high = pthread_self();
    stacks.low = stacks.high - thread->launch.stack_size;
    thread->is_main = false;
    begin(thread, 0);
}

// A destructor of thread-specific data, which runs however the thread ends.
static void end(void *state)
{
    struct thread *thread = current_thread;
    if (!thread)
        return;
    // The program's own destructors are part of the thread, and come later in each round.
    if (++destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, state);
        return;
    }
    thread->is_ending = true;
    atomic_signal_fence(memory_order_seq_cst);
    thread->inside = true;
    atomic_signal_fence(memory_order_seq_cst);
    SOURCES_CALL(thread_stop, thread);
    thread_update_cpu_time(thread);
    profile_end_thread(&thread->profile, clock_now_ns());
    current_thread = NULL;
    own_stack_uninstall();
    stacks.own_low = stacks.own_high = 0;
    thread->tid = 0;
    live_thread_count--;
    if (settings.merge_threads && !thread->is_main)
        thread_release(thread);
    else
        own_stack_destroy(thread);
}

void threads_prepare(void)
{
    is_starting_process = true;
    pthread_key_create(&end_key, end);
    struct rlimit limit = {0};
    RAW_SYSCALL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
    stacks.high = (uintptr_t)__libc_stack_end;
    stacks.low = stacks.high - MIN(limit.rlim_cur, stacks.high / 8); // which may be unlimited
}

void thread_start_main(void)
{
    struct thread *thread = process_holds & HOLD_UNMEASURED ? NULL : thread_new();
    if (thread) {
        thread->own_stack_low = stacks.own_low;
        thread->own_stack_high = stacks.own_high;
        thread->is_main = true;
        thread->launch.creation.node = CCT_NONE;
        thread->launch.hidden_signals = thread_signals.hidden;
        if (with_own_stack(thread))
            begin(thread, clock_read_ns(CLOCK_THREAD_CPUTIME_ID));
    }
    is_starting_process = false;
}

void threads_forget(void)
{
    is_starting_process = true;
    current_thread = newest_thread = NULL;
    live_thread_count = 0;
    threads = (struct threads){.profile_count = 0};
}
