#include "hpcrun/runtime/threads.h"

#include "hpcrun/runtime/cpu_time.h"
#include "hpcrun/runtime/resident.h"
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
    struct arena arena;
    // Guards `idle`, `arena`, and adding to the list of threads. No mutex will do:
    // other tools wrap those, and have forgotten an ending thread before we have.
    struct plain_lock lock;
} threads;
// Each copy of libc that dlmopen loads numbers its keys from 0, though all share a thread's values.
// So ours is the highest for which libc allocates nothing.
enum { LAST_CHEAP_KEY = 31 };
static pthread_key_t end_key;

// `stack` is one that it can take over, or 0.
static struct thread *thread_new(uintptr_t stack)
{
    stack = stack ? stack : own_stack_create();
    struct thread *thread = stack ? arena_allocate(&threads.arena, FIRST_MEMORY_SIZE) : NULL;
    if (!thread)
        return NULL;
    own_stack_assign(thread, stack);
    thread->arena = (struct arena){(uint8_t *)(thread + 1), FIRST_MEMORY_SIZE - sizeof *thread};
    if (!profile_init(&thread->profile, &thread->arena))
        return NULL;
    thread->next = newest_thread;
    newest_thread = thread;
    return thread;
}

struct thread *thread_acquire(void)
{
    plain_lock_take(&threads.lock);
    struct thread *thread = threads.idle;
    if (thread)
        threads.idle = thread->next_idle;
    else
        thread = thread_new(0);
    bool is_first_left_out = !thread && !(process_holds & HOLD_STOPPED) &&
                             storage_header()->numbers.unmeasured_threads++ == 0;
    plain_lock_release(&threads.lock);
    if (is_first_left_out)
        PROCESS_SAY("further threads run unmeasured, to leave the program its address space "
                    "(see ulimit -v)");
    return thread;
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
    // The program's own destructors are part of the thread, and may need every round.
    if (++destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, state);
        return;
    }
    thread->is_ending = true;
    atomic_signal_fence(memory_order_seq_cst);
    thread->inside = true;
    atomic_signal_fence(memory_order_seq_cst);
    SOURCES_CALL(thread_stop, thread);
    cpu_time_update_thread(thread);
    profile_end_thread(&thread->profile, clock_now_ns());
    thread->profile.stored->numbers.has_ended = true;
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

// Takes key number `wanted`, or the next that is free. 0 if there is none.
static pthread_key_t take_key(__typeof__(pthread_key_create) *create,
                              __typeof__(pthread_key_delete) *delete, pthread_key_t wanted)
{
    pthread_key_t key, lower[LAST_CHEAP_KEY];
    size_t count = 0;
    int error;
    while (!(error = create(&key, end)) && key < wanted && count < LAST_CHEAP_KEY)
        lower[count++] = key;
    while (count)
        delete (lower[--count]);
    return error ? 0 : key;
}

void threads_serve_libc(void *key_create, void *key_delete)
{
    pthread_key_t key = take_key(key_create, key_delete, end_key);
    if (key && key != end_key) // It has been served before.
        ((__typeof__(pthread_key_delete) *)key_delete)(key);
}

void threads_prepare(void)
{
    is_starting_process = true;
    end_key = take_key(pthread_key_create, pthread_key_delete, LAST_CHEAP_KEY);
    struct rlimit limit = {0};
    RAW_SYSCALL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
    stacks.high = (uintptr_t)__libc_stack_end;
    stacks.low = stacks.high - MIN(limit.rlim_cur, stacks.high / 8); // which may be unlimited
}

void thread_start_main(void)
{
    struct thread *thread = process_holds & HOLD_UNMEASURED ? NULL : thread_new(stacks.own_low);
    if (thread) {
        thread->is_main = true;
        thread->launch.creation.node = CCT_NONE;
        thread->launch.hidden_signals = thread_signals.hidden;
        cpu_time_start();
        resident_start();
        begin(thread, clock_read_ns(CLOCK_THREAD_CPUTIME_ID));
    } else if (!(process_holds & HOLD_UNMEASURED)) {
        process_stop_measuring("cannot measure the main thread", ENOMEM);
    }
    is_starting_process = false;
}

void threads_forget(void)
{
    is_starting_process = true;
    current_thread = NULL;
    newest_thread = NULL;
    live_thread_count = 0;
    threads = (struct threads){.idle = NULL};
}
