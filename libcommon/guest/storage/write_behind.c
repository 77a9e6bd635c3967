// The file as private memory, whose changes a thread of ours writes every few seconds. So the
// program never waits for the network, and what it did before it hung is saved all the same.
// The thread is unknown to libc and has a descriptor table of its own: it makes only raw calls.
// Signal-safe.
#include "libcommon/guest/arena.h"
#include "libcommon/guest/clock.h"
#include "libcommon/guest/descriptors.h"
#include "libcommon/guest/hash.h"
#include "libcommon/guest/masked_lock.h"
#include "libcommon/guest/storage/backend.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "libcommon/guest/signal_safe.h"

enum {
    SAVE_EVERY_SECONDS = 4,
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
    int fd, error;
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

// NFS sends what it has, and reports its errors, when any copy of a descriptor is closed.
static int send_to_server(void)
{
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

// The header goes last, so that its size takes in only what is there.
static void save_changes(void)
{
    if (!writer.error)
        save_chunks(stored_word_read(&writer.header->size));
    struct stored_header header = *writer.header;
    header.size = writer.saved_size;
    if (!header.end) {
        struct timespec now = {0};
        RAW_SYSCALL(clock_gettime, CLOCK_MONOTONIC, &now);
        header.end_clock_ns = timespec_to_ns(&now);
    }
    write_all(&header, sizeof header, 0);
    send_to_server();
}

static void wait_while_equal(atomic_uint *word, unsigned value, int seconds)
{
    RAW_SYSCALL(futex, word, FUTEX_WAIT_PRIVATE, value, &(struct timespec){.tv_sec = seconds});
}

static int run_writer(void *unused)
{
    (void)unused;
    descriptors_close_all_but(writer.fd);
    RAW_SYSCALL(prctl, PR_SET_NAME, "hpcrun-writer");
    // Sooner at first, so that a job that has just started has something to show.
    for (int seconds = 1;; seconds = MIN(2 * seconds, SAVE_EVERY_SECONDS)) {
        wait_while_equal(&writer.requested, writer.served, seconds);
        unsigned request = writer.requested;
        save_changes();
        writer.served = request;
        RAW_SYSCALL(futex, &writer.served, FUTEX_WAKE_PRIVATE, INT_MAX);
    }
    return 0;
}

static void save(void)
{
    unsigned request = ++writer.requested;
    RAW_SYSCALL(futex, &writer.requested, FUTEX_WAKE_PRIVATE, 1);
    int64_t deadline = clock_now_ns() + (int64_t)PATIENCE_SECONDS * NS_PER_SECOND;
    for (unsigned served; (int)(request - (served = writer.served)) > 0;) {
        if (clock_now_ns() > deadline)
            return;
        wait_while_equal(&writer.served, served, 1);
    }
}

static int extend(const struct segment *last, struct segment *next)
{
    (void)last;
    next->bytes = pages_map(next->size);
    return next->bytes ? 0 : ENOMEM;
}

static int open_memory(int fd, const char *path, struct segment *first)
{
    (void)path;
    int error = extend(NULL, first);
    writer = (struct writer){.header = (struct stored_header *)first->bytes,
                             .last = &writer.list,
                             .fd = fd,
                             .saved_size = sizeof *writer.header};
    return error;
}

static int start(storage_failure_fn *on_failure)
{
    writer.on_failure = on_failure;
    uint8_t *stack = pages_map(STACK_SIZE + BUFFER_SIZE);
    int error = stack ? write_all(writer.header, sizeof *writer.header, 0) : ENOMEM;
    if (error)
        return error;
    writer.buffer = stack + STACK_SIZE;
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    if (clone(run_writer, stack + STACK_SIZE, CLONE_VM | CLONE_SIGHAND | CLONE_THREAD, NULL) < 0)
        error = errno;
    signal_mask_change(SIG_SETMASK, mask);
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
};
