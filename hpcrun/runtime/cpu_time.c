// Signal-safe.
#include "hpcrun/runtime/cpu_time.h"

#include "hpcrun/loader/bounds_client.h"
#include "hpcrun/runtime/affinity.h"
#include "hpcrun/settings/settings.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/vector_width.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { PROCESS_AGE_MAX_NS = NS_PER_SECOND, AGE_PER_THREAD_NS = NS_PER_MS };

// exec resets neither of these.
static int64_t process_start_ns, children_start_ns;
static _Atomic int64_t next_update_ns;

// The kernel's name for the CPU clock of a thread of this process.
static clockid_t cpu_clock_of(pid_t tid)
{
    enum { PER_THREAD = 4, EXACT = 2 };
    return (clockid_t)(~(unsigned)tid << 3 | PER_THREAD | EXACT);
}

static int64_t read_thread(const struct thread *thread)
{
    struct timespec time = {0};
    pid_t tid = thread->tid;
    return tid && RAW_SYSCALL(clock_gettime, cpu_clock_of(tid), &time) == 0
               ? timespec_to_ns(&time) + thread->cpu_offset_ns
               : (int64_t)thread->profile.stored->cpu_ns;
}

static int64_t read_children(void)
{
    struct rusage usage = {0};
    RAW_SYSCALL(getrusage, RUSAGE_CHILDREN, &usage);
    return usage_cpu_ns(&usage);
}

void cpu_time_start(void)
{
    process_start_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    children_start_ns = read_children();
    bounds_servers_cpu_ns = 0;
    storage_header()->numbers.vector_bits = vector_width_bits();
    storage_header()->numbers.is_child = process_id != settings.first_pid;
    storage_header()->numbers.was_paused = !!(process_holds & HOLD_PAUSED);
    storage_header()->numbers.parent_pid = RAW_SYSCALL(getppid);
}

void cpu_time_update_thread(struct thread *thread)
{
    thread->profile.stored->cpu_ns = read_thread(thread);
}

// The process is read first, so threads that run meanwhile cannot make time seem to be missing.
static void update_process(bool threads_too)
{
    int64_t whole_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - process_start_ns, threads_ns = 0;
    for (struct thread *thread = newest_thread; thread; thread = thread->next) {
        int64_t cpu_ns = read_thread(thread);
        threads_ns += cpu_ns;
        if (threads_too)
            thread->profile.stored->cpu_ns = cpu_ns;
    }
    struct stored_header *header = storage_header();
    int64_t servers_ns = bounds_servers_cpu_ns; // They are not children of the program's.
    header->numbers.cpu_ns = whole_ns + servers_ns;
    header->numbers.unmeasured_cpu_ns = MAX(whole_ns - threads_ns, 0);
    header->numbers.children_cpu_ns = read_children() - children_start_ns - servers_ns;
}

void cpu_time_update_all(void)
{
    update_process(true);
}

// By Boyer and Moore's majority vote, since a binding may be brief: MPI_Init visits every CPU.
static void update_affinity(struct thread *thread)
{
    struct stored_thread_numbers *numbers = &thread->profile.stored->numbers;
    struct affinity affinity = affinity_of(0);
    if (!thread->affinity_lead) {
        numbers->cpu_count = affinity.count;
        numbers->first_cpu = affinity.first;
        numbers->last_cpu = affinity.last;
    }
    bool is_same = numbers->cpu_count == affinity.count && numbers->first_cpu == affinity.first &&
                   numbers->last_cpu == affinity.last;
    thread->affinity_lead += is_same ? 1 : -1;
    struct stored_process_numbers *process = &storage_header()->numbers;
    if (!process->parent_cpus)
        process->parent_cpus = affinity_of(process->parent_pid).count;
}

void cpu_time_keep_fresh(struct thread *thread, int64_t now_ns)
{
    update_affinity(thread);
    thread->cpu_read_ns = now_ns;
    cpu_time_update_thread(thread);
    int64_t due_ns = next_update_ns;
    int64_t age_ns = MAX(PROCESS_AGE_MAX_NS, (int64_t)live_thread_count * AGE_PER_THREAD_NS);
    if (now_ns >= due_ns &&
        atomic_compare_exchange_strong(&next_update_ns, &due_ns, now_ns + age_ns))
        update_process(false);
}
