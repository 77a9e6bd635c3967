// The file as private memory, whose changes a thread of ours writes every few seconds. So the
// program never waits for the network, and what it did before it hung is saved all the same.
// The thread is unknown to libc and has a descriptor table of its own: it makes only raw calls.
// Signal-safe.
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/file_system.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/recording/layout/outcomes.h"
#include "libcommon/recording/storage/backend.h"
#include "libcommon/recording/storage/last_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    // Between saves. It starts shorter, so that a job that has just begun has something to show.
    FIRST_PAUSE_MS = 1000,
    LONGEST_PAUSE_MS = 4000,
    // A local disk has no server to spare: it gets the shortest pause that costs little.
    LOCAL_PAUSE_MS = 50,
    LOCAL_PAUSES_PER_COST = 100,
    PATIENCE_SECONDS = 60, // then a process ends, rather than hang with its file server
    STACK_SIZE = 64 * 1024,
    BUFFER_SIZE = 4 * CHUNK_SIZE_MAX,
};

struct watched_chunk {
    struct watched_chunk *_Atomic next;
    struct stored_chunk *chunk; // NULL once it is final and saved
    uint64_t offset;
    uint64_t saved_hash;
};

static struct writer {
    struct stored_header *header;
    struct watched_chunk list, *last;
    struct arena arena;
    storage_failure_fn *on_failure;
    atomic_uint requested, served;
    _Atomic pid_t thread; // 0 tells it to end
    const char *path;
    int fd, error;
    enum file_system file_system;
    bool syncs;    // from the first periodic save on, so that a short process never waits for one
    pid_t program; // 0 unless the thread is a process of its own, which outlives that one
    uint64_t saved_size;
    // Copies of neighbouring chunks, on their way to the file.
    uint8_t *buffer;
    uint64_t buffer_offset, buffered;
} writer;

static int write_all(const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        long result = RAW_SYSCALL(pwrite64, writer.fd, (const char *)bytes + done, size - done,
                                  offset + done);
        if (result <= 0)
            return result ? -result : ENOSPC;
        done += result;
    }
    return 0;
}

// NFS sends what it has, and reports its errors, when any copy of a descriptor is closed. Lustre
// and GPFS send it only at a sync.
static int send_to_server(void)
{
    long status = writer.syncs ? RAW_SYSCALL(fdatasync, writer.fd) : 0;
    if (status && status != -EINVAL)
        return -status;
    long copy = RAW_SYSCALL(dup, writer.fd);
    return copy < 0 ? 0 : -RAW_SYSCALL(close, copy);
}

static void write_buffer(void)
{
    if (!writer.error)
        writer.error = write_all(writer.buffer, writer.buffered, writer.buffer_offset);
    writer.buffered = 0;
}

// Word by word and upwards, so that a record that is published in the copy is whole there.
static uint64_t copy_and_hash(stored_word *copy, const void *live, size_t size)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < size / sizeof *copy; i++)
        hash = hash_mix(hash, copy[i] = stored_word_read((const stored_word *)live + i));
    return hash;
}

static void save_chunk(struct watched_chunk *watched)
{
    struct stored_chunk *chunk = watched->chunk;
    size_t size = sizeof *chunk + chunk->size;
    if (writer.buffer_offset + writer.buffered != watched->offset ||
        writer.buffered + size > BUFFER_SIZE) {
        write_buffer();
        writer.buffer_offset = watched->offset;
    }
    bool is_final = chunk->kind == CHUNK_PADDING ||
                    (chunk->kind == CHUNK_TRACE && stored_word_read((char *)chunk + chunk->size));
    uint64_t hash = copy_and_hash((stored_word *)(writer.buffer + writer.buffered), chunk, size);
    if (hash != watched->saved_hash)
        writer.buffered += size;
    watched->saved_hash = hash;
    if (is_final && chunk->size == RELEASABLE_CHUNK_SIZE)
        RAW_SYSCALL(madvise, chunk, size, MADV_DONTNEED);
    if (is_final)
        watched->chunk = NULL;
}

static void save_chunks(uint64_t size)
{
    for (struct watched_chunk *w = writer.list.next; w && w->offset < size; w = w->next)
        if (w->chunk)
            save_chunk(w);
    write_buffer();
    if (!writer.error)
        writer.error = send_to_server();
    if (writer.error)
        writer.on_failure(writer.error, true);
    else
        writer.saved_size = size;
}

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    RAW_SYSCALL(clock_gettime, clock, &now);
    return timespec_to_ns(&now);
}

// The header goes last, so that its size takes in only what is there.
static void save_changes(void)
{
    if (!writer.error)
        save_chunks(stored_word_read(&writer.header->size));
    struct stored_header header = *writer.header;
    header.size = writer.saved_size;
    if (!header.end)
        header.end_clock_ns = read_clock_ns(CLOCK_MONOTONIC);
    write_all(&header, sizeof header, 0);
    send_to_server();
}

static void wait_while_equal(atomic_uint *word, unsigned value, int64_t ms)
{
    struct timespec limit = timespec_from_ns(ms * NS_PER_MS);
    RAW_SYSCALL(futex, word, FUTEX_WAIT_PRIVATE, value, &limit);
}

static void serve(unsigned request)
{
    writer.served = request;
    RAW_SYSCALL(futex, &writer.served, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void wake(int number)
{
    (void)number;
    writer.requested++;
}

static void prepare_to_outlive(void)
{
    RAW_SYSCALL(flock, writer.fd, LOCK_EX | LOCK_NB);
    __sigaction(__SIGRTMAX, &(struct sigaction){.sa_handler = wake}, NULL);
    RAW_SYSCALL(prctl, PR_SET_PDEATHSIG, __SIGRTMAX);
    signal_mask_change(SIG_UNBLOCK, signal_bit(__SIGRTMAX));
}

static int run_writer(void *unused)
{
    (void)unused;
    descriptors_close_all_but(writer.fd);
    RAW_SYSCALL(prctl, PR_SET_NAME, "hpcrun-writer");
    if (writer.program)
        prepare_to_outlive();
    serve(writer.requested); // The program's pipes, sockets and locks are its own again.
    bool is_local = writer.file_system == FILE_SYSTEM_COPY_ON_WRITE;
    for (int64_t pause_ms = is_local ? LOCAL_PAUSE_MS : FIRST_PAUSE_MS;;) {
        wait_while_equal(&writer.requested, writer.served, pause_ms);
        unsigned request = writer.requested;
        if (request != writer.served && !writer.thread)
            return 0;
        int64_t cpu_before_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        int status = 0;
        bool has_ended = writer.program ? has_outlived(writer.program)
                                        : request == writer.served && is_last_thread(&status);
        if (has_ended && writer.program && !writer.header->end) {
            writer.header->end_clock_ns = read_clock_ns(CLOCK_MONOTONIC);
            writer.header->end = END_UNKNOWN;
        }
        writer.syncs |= writer.file_system == FILE_SYSTEM_REMOTE && request == writer.served;
        save_changes();
        if (has_ended)
            RAW_SYSCALL(exit_group, status);
        serve(request);
        int64_t cost_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_before_ns;
        int64_t local_pause_ms = MAX(LOCAL_PAUSE_MS, LOCAL_PAUSES_PER_COST * cost_ns / NS_PER_MS);
        pause_ms =
            MIN(is_local ? local_pause_ms : 2 * pause_ms, storage_pause_max_ms ?: LONGEST_PAUSE_MS);
    }
}

static void await(unsigned request)
{
    int64_t deadline = clock_now_ns() + (int64_t)PATIENCE_SECONDS * NS_PER_SECOND;
    for (unsigned served; (int)(request - (served = writer.served)) > 0;) {
        if (clock_now_ns() > deadline)
            return;
        wait_while_equal(&writer.served, served, 1000);
    }
}

static void save(void)
{
    if (!writer.thread)
        return;
    unsigned request = ++writer.requested;
    RAW_SYSCALL(futex, &writer.requested, FUTEX_WAKE_PRIVATE, 1);
    await(request);
}

static int extend(const struct segment *last, struct segment *next)
{
    (void)last;
    next->bytes = pages_map(next->size);
    return next->bytes ? 0 : ENOMEM;
}

static int open_memory(int fd, char *path, struct segment *first)
{
    int error = extend(NULL, first);
    writer = (struct writer){.header = (struct stored_header *)first->bytes,
                             .last = &writer.list,
                             .path = path,
                             .fd = fd,
                             .file_system = file_system_of(fd),
                             .saved_size = sizeof *writer.header};
    return error;
}

// The thread takes a copy of `writer.fd`.
static int start_thread(void)
{
    unsigned request = ++writer.requested;
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    // Its stack lies below the buffer.
    pid_t thread = __clone(run_writer, writer.buffer,
                           CLONE_VM | (writer.program ? 0 : CLONE_SIGHAND | CLONE_THREAD), NULL);
    int error = thread < 0 ? errno : 0;
    signal_mask_change(SIG_SETMASK, mask);
    if (error)
        return error;
    writer.thread = thread;
    await(request);
    return 0;
}

static int start(storage_failure_fn *on_failure)
{
    writer.on_failure = on_failure;
    writer.program = writer.header->flags & STORED_ENDS_UNSEEN ? RAW_SYSCALL(getpid) : 0;
    uint8_t *stack = pages_map(STACK_SIZE + BUFFER_SIZE);
    if (!stack)
        return ENOMEM;
    writer.buffer = stack + STACK_SIZE;
    int error = write_all(writer.header, sizeof *writer.header, 0);
    return error ? error : start_thread();
}

static void suspend(void)
{
    pid_t thread = writer.thread;
    save();
    writer.thread = 0;
    writer.requested++;
    RAW_SYSCALL(futex, &writer.requested, FUTEX_WAKE_PRIVATE, 1);
    for (bool exists = thread; exists;) {
        exists = RAW_SYSCALL(tgkill, RAW_SYSCALL(getpid), thread, 0) == 0;
        RAW_SYSCALL(nanosleep, &(struct timespec){.tv_nsec = 100 * NS_PER_US}, NULL);
    }
}

static int resume(void)
{
    writer.fd = RAW_SYSCALL(openat, AT_FDCWD, writer.path, O_WRONLY | O_CLOEXEC);
    if (writer.fd < 0)
        return -writer.fd;
    int error = start_thread();
    RAW_SYSCALL(close, writer.fd);
    return error;
}

static int adopt(struct stored_chunk *chunk, uint64_t offset)
{
    struct watched_chunk *watched = arena_allocate(&writer.arena, sizeof *watched);
    if (!watched)
        return ENOMEM;
    watched->chunk = chunk;
    watched->offset = offset;
    writer.last->next = watched;
    writer.last = watched;
    return 0;
}

const struct storage_backend write_behind_backend = {
    .open = open_memory,
    .start = start,
    .extend = extend,
    .adopt = adopt,
    .save = save,
    .suspend = suspend,
    .resume = resume,
};
