// What is known about a run besides its call paths. Measurements hold these facts, and so does a
// database's run.json. A string is "" and a number 0 where nothing was recorded.
#pragma once

#include "libcommon/recording/layout/outcomes.h"

#include <stdbool.h>
#include <stdint.h>

enum { NO_RANK = -1 };

// A thread's CPU time is brought up to date this often, so that of a killed one can lack as much.
enum { CPU_TIME_AGE_MAX_NS = 200 * 1000 * 1000 };

// A row in one of these lists is all that takes a fact from the measurement file to run.json, under
// its name. Files hold them in this order, so a new one goes at the end.
#define PROCESS_TEXTS(X)                                                                           \
    X(program) /* base name */                                                                     \
    X(command) /* with its arguments, quoted as for a shell */                                     \
    X(run)     /* the same in all processes of one launch */                                       \
    X(host)                                                                                        \
    X(folder) /* its working directory at the start */

#define PROCESS_NUMBERS(X)                                                                         \
    X(cpu_ns)              /* that the kernel charged to the process */                            \
    X(children_cpu_ns)     /* and to the children that it waited for */                            \
    X(unmeasured_cpu_ns)   /* the part of the first that no measured thread accounts for */        \
    X(unmeasured_threads)  /* that there was no address space to measure */                        \
    X(is_child)            /* 1 unless hpcrun itself started it */                                 \
    X(was_paused)          /* 1 if the program or -ds ever turned sampling off */                  \
    X(peak_resident_bytes) /* its high-water mark */                                               \
    X(vector_bits)         /* the widest vectors of its processor */                               \
    X(grid_step_ns)        /* between the instants at which its timer samples; 0 without one */    \
    X(grid_origin_ns)      /* the date of instant 0 */                                             \
    X(grid_tick_ns)        /* of a CPU timer: a sample later than this is not of the instant */    \
    X(clock_offset_ns)     /* that hpcmerge adds to its dates, to bring its host in line */        \
    X(parent_pid)                                                                                  \
    X(parent_cpus) /* how many CPUs that process may run on */                                     \
    X(dropped_gpu_operations)                                                                      \
    X(counts_messages) /* 1 if the user asked for that */                                          \
    X(clock_drift_ns)  /* of its host against the others, at the least, as hpcmerge found */

#define THREAD_NUMBERS(X)                                                                          \
    X(device)         /* of a stream: which of the process's devices runs it */                    \
    X(stream)         /* and its number there */                                                   \
    X(interval_ns)    /* for which its last traced sample stands; 0 for until the next */          \
    X(trace_halvings) /* how often its bounded trace has dropped every second instant */           \
    X(has_ended)      /* 1 if its last thread ended before the process */                          \
    X(preempted_ns)   /* for which it was ready but had no CPU, as a timer estimates it */         \
    X(cpu_count)      /* of those that it could run on, for most of its time */                    \
    X(first_cpu)                                                                                   \
    X(last_cpu)                                                                                    \
    X(gpu_calls) /* of a thread: those that issued work or waited for it */                        \
    X(device_id) /* of a stream: the same in all processes of a host that share the device */      \
    X(first_kernel_ns)   /* when that began, since the process's start; 0 without one */           \
    X(last_operation_ns) /* when that ended */

#define TEXT_MEMBER(name) const char *name;
#define EMPTY_TEXT(name) .name = "",
#define NUMBER_MEMBER(name) int64_t name;

struct process_facts {
    PROCESS_TEXTS(TEXT_MEMBER)
    PROCESS_NUMBERS(NUMBER_MEMBER)
    const char *stopped_by; // why measuring stopped early, such as a full disk
    int32_t pid;
    int32_t rank;
    int64_t start_ns, end_ns; // since 1970; without a recorded end, the last sign of life
    enum process_end end;
    int32_t end_status;
};

// Its term of a sum over all processes. A first process is charged with all its descendants, also
// below an unmeasured one, and each measured child takes its own time off.
static inline double process_unmeasured_children_seconds(const struct process_facts *process)
{
    return (process->is_child ? -(double)process->cpu_ns : (double)process->children_cpu_ns) / 1e9;
}

enum profile_kind {
    PROFILE_THREAD,
    PROFILE_STREAM, // a queue of work on a device, such as a GPU
};

// Of one profile. Under `hpcrun -m 1` that is several threads, one after the other.
struct thread_facts {
    uint32_t number; // 0 is the main thread; of a stream, the same as `stream`
    uint32_t thread_count;
    uint64_t wall_ns, cpu_ns; // while measured, summed over those threads
    uint64_t samples, lost_samples;
    uint64_t partial[PARTIAL_REASON_COUNT]; // samples, by the reason that their path is partial
    THREAD_NUMBERS(NUMBER_MEMBER)
};

// `thread_count` of a profile's threads were created at one call path.
struct creation_facts {
    uint32_t creator; // a profile: its index in a measurement, its number in a database
    uint32_t context; // a node of that profile in a measurement, a context id in a database
    uint32_t thread_count;
};

enum sampling {
    SAMPLING_UNKNOWN,
    SAMPLING_BY_PERIOD,
    SAMPLING_BY_FREQUENCY,
    SAMPLING_EXACT,
    SAMPLING_SHARE, // only a random share of the events counts, and is not scaled up
};

enum metric_unit { UNIT_COUNT, UNIT_SECONDS, UNIT_BYTES };

// What a metric means to the analysis, and the word for that in run.json. A new role goes at the
// end.
#define METRIC_ROLES(X)                                                                            \
    X(METRIC_UNSTATED, "unstated") /* nor is its unit known; readers guess both from the name */   \
    X(METRIC_OTHER, "other")                                                                       \
    X(METRIC_CPU_TIME, "cpu time")                                                                 \
    X(METRIC_REAL_TIME, "real time")     /* running or blocked */                                  \
    X(METRIC_TICKS, "ticks")             /* cycles or a clock's ticks, which pass with CPU time */ \
    X(METRIC_PAGE_FAULTS, "page faults") /* those that DATACENTRIC samples */                      \
    X(METRIC_VARIABLE_SIZE, "variable size") /* which is no cost */                                \
    X(METRIC_ALLOCATED, "allocated")                                                               \
    X(METRIC_LEAKED, "leaked")                                                                     \
    X(METRIC_AT_PEAK, "at peak")                                                                   \
    X(METRIC_IO_TIME, "io time")                                                                   \
    X(METRIC_GIL_WAIT_CAUSED, "gil wait caused")                                                   \
    X(METRIC_WAITING_CAUSED, "waiting caused") /* these two come from hpcmerge */                  \
    X(METRIC_LATE_WAIT, "late wait")                                                               \
    X(METRIC_LOCK_WAIT, "lock wait")                                                               \
    X(METRIC_LOCK_CAUSED, "lock wait caused")                                                      \
    X(METRIC_MPI_CALLS, "mpi calls")                                                               \
    X(METRIC_MPI_SENT, "mpi sent")                                                                 \
    X(METRIC_MPI_RECEIVED, "mpi received")

#define ENUM_MEMBER(name, word) name,
enum metric_role { METRIC_ROLES(ENUM_MEMBER) METRIC_ROLE_COUNT };

struct metric_facts {
    enum sampling sampling;
    double rate; // the metric's units for each sample, samples a second, or that share
    uint64_t samples;
    uint32_t multiplexed; // not 0 if the values were scaled up from part of the time
    enum metric_unit unit;
    enum metric_role role;
    uint32_t by_variable; // not 0 in a metric's second copy, the one below the data-centric node
    bool is_optional;     // left out of the database unless it has values
};

#define MODULE_OF_PYTHON "python"
#define MODULE_OF_GENERATED_CODE "generated"

// A function that is not machine code in a module: one of Python's, a GPU kernel, generated code.
struct logical_function {
    const char *name;
    const char *module;  // what it is listed under, such as "python"
    const char *file;    // "" if it has none; its frames then have no lines
    int64_t modified_ns; // of that file, since 1970, or 0; a newer one is not shown as its source
    uint32_t line;       // where it starts
    bool is_mangled;     // hpcmerge demangles the name, or adds the classes to one of Python's
};

// What the key of a node's keyed value is. Files hold these numbers, so a new one goes at the end.
enum key_kind {
    KEY_PEER = 1,   // the rank that messages were sent to
    KEY_FILE_READ,  // a file's path
    KEY_FILE_WRITE, // likewise
    KEY_FILE_OTHER, // likewise, for calls that have no kind of their own
    KEY_LOCK,       // a lock's variable, name or address; the bytes count waits for other processes
    KEY_RESIDENT,   // the number of a point in the series of resident memory
    KEY_FILE_OPEN,  // a file's path, as are the next four
    KEY_FILE_CLOSE,
    KEY_FILE_STAT,
    KEY_FILE_SEEK,
    KEY_FILE_SYNC,
    KEY_DEVICE,       // at a stream's top: its device's name, with what it added to the busy time
    KEY_LOCK_CAUSED,  // a lock, at its holder
    KEY_LOCK_AWAITED, // a lock that is awaited now; the count is its address
    KEY_LOCK_HELD,    // the number of one that is held now; likewise
    KEY_MESSAGE_SIZE, // how many bits the size of those messages has
    // The slot of a collective call that waits for all ranks. Its time is since the process began.
    KEY_MEETING_ENTERED,
    KEY_MEETING_LEFT,
};

enum { MEETING_SLOTS = 48 };

// The time between the instants that a profile's trace holds; 0 if they lie on no grid.
static inline uint64_t trace_step_ns(const struct process_facts *process,
                                     const struct thread_facts *thread)
{
    return process && process->grid_step_ns > 0 && process->grid_step_ns < INT64_C(1) << 42 &&
                   (uint64_t)thread->trace_halvings < 22
               ? (uint64_t)process->grid_step_ns << thread->trace_halvings
               : 0;
}

// What a node has for one key.
struct keyed_amounts {
    uint64_t count, bytes, time_ns;
};
