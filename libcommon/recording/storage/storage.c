// Signal-safe.
#include "libcommon/recording/storage/storage.h"

#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/file_system.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/recording/storage/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    FIRST_SEGMENT_SIZE = 1 << 20,
    SEGMENT_SIZE_MAX = 64 << 20,
    SEGMENT_COUNT_MAX = 4096,
    RESERVE_STEP_MAX = 256 * 1024,
    ROOM_AHEAD = 64 << 20, // eight million traced samples
};

static struct stored_header header_of_no_file;
static struct storage {
    const struct storage_backend *backend; // NULL without a file, or once it takes no more
    const struct storage_backend *opened_with;
    storage_failure_fn *on_failure;
    struct masked_lock lock;
    uint64_t reserved;
    size_t segment_count;
} storage;
static struct segment segments[SEGMENT_COUNT_MAX];

// Growing past it would raise SIGXFSZ.
static uint64_t file_size_limit(void)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    RAW_SYSCALL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur;
}

// Takes a little more than is needed, so that most chunks cost neither this nor a page fault.
static int reserve(const struct segment *segment, uint64_t needed)
{
    if (needed <= storage.reserved)
        return 0;
    uint64_t page = getpagesize();
    uint64_t end = roundup(needed + MIN(needed / 4, RESERVE_STEP_MAX), page);
    end = MIN(end, segment->offset + segment->size);
    if (end > file_size_limit())
        return EFBIG;
    int error =
        storage.backend->reserve ? storage.backend->reserve(segment, storage.reserved, end) : 0;
    if (!error)
        storage.reserved = end;
    return error;
}

static int begin_file(int fd, char *path, const struct stored_header *given)
{
    segments[0] = (struct segment){.size = FIRST_SEGMENT_SIZE};
    int error = storage.backend->open(fd, path, &segments[0]);
    if (error || (error = reserve(&segments[0], sizeof *given)))
        return error;
    struct stored_header *header = (struct stored_header *)segments[0].bytes;
    *header = *given;
    header->version = MEASUREMENT_VERSION;
    header->size = header->header_size = sizeof *header;
    header->flags |= storage.backend == &write_behind_backend ? STORED_WRITE_BEHIND : 0;
    atomic_thread_fence(memory_order_release);
    memcpy(header->magic, MEASUREMENT_MAGIC, sizeof header->magic);
    storage.segment_count = 1;
    return storage.backend->start ? storage.backend->start(storage.on_failure) : 0;
}

int storage_open(char path[static PATH_MAX], enum storage_mode mode,
                 const struct stored_header *header, storage_failure_fn *on_failure)
{
    long fd = RAW_SYSCALL(openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return -fd;
    // Elsewhere a store can wait for the network, or raise SIGBUS once the disk is full.
    bool mapped = mode == STORAGE_BY_FILE_SYSTEM ? file_system_of(fd) == FILE_SYSTEM_IN_PLACE
                                                 : mode == STORAGE_MAPPED;
    const struct storage_backend *backend = mapped ? &mapped_backend : &write_behind_backend;
    storage =
        (struct storage){.backend = backend, .opened_with = backend, .on_failure = on_failure};
    int error = begin_file(fd, path, header);
    RAW_SYSCALL(close, fd);
    if (error) {
        RAW_SYSCALL(unlinkat, AT_FDCWD, path, 0);
        storage = (struct storage){0};
    }
    return error;
}

struct stored_header *storage_header(void)
{
    return storage.segment_count ? (struct stored_header *)segments[0].bytes : &header_of_no_file;
}

struct request {
    enum chunk_kind kind;
    uint32_t profile;
    size_t size, record_size;
    const void *record;
    const char *const *strings;
    void *inside; // the result
};

// Puts the chunk at the end of the last segment, where it fits.
static int place(struct request *request)
{
    const struct segment *segment = &segments[storage.segment_count - 1];
    struct stored_header *header = storage_header();
    uint64_t end = header->size + sizeof(struct stored_chunk) + request->size;
    int error = reserve(segment, end);
    if (error)
        return error;
    struct stored_chunk *chunk = (void *)(segment->bytes + (header->size - segment->offset));
    *chunk = (struct stored_chunk){request->size, request->kind, request->profile};
    char *next = (char *)(chunk + 1);
    if (request->record_size)
        memcpy(next, request->record, request->record_size);
    next += request->record_size;
    for (const char *const *string = request->strings; string && *string; string++)
        next = stpcpy(next, *string) + 1;
    if (storage.backend->adopt && (error = storage.backend->adopt(chunk, header->size)))
        return error;
    __atomic_store_n(&header->size, end, __ATOMIC_RELEASE);
    request->inside = chunk + 1;
    return 0;
}

static int pad_to(uint64_t offset)
{
    uint64_t gap = offset - storage_header()->size;
    struct request padding = {.kind = CHUNK_PADDING, .size = gap - sizeof(struct stored_chunk)};
    return gap ? place(&padding) : 0;
}

static int add_segment(void)
{
    if (storage.segment_count == SEGMENT_COUNT_MAX)
        return EFBIG;
    struct segment *last = &segments[storage.segment_count - 1], *next = last + 1;
    *next = (struct segment){.offset = last->offset + last->size,
                             .size = MIN(2 * last->size, SEGMENT_SIZE_MAX)};
    if (!address_space_has_room(next->size, 1))
        next->size = FIRST_SEGMENT_SIZE;
    int error = pad_to(next->offset);
    if (error || (error = storage.backend->extend(last, next)))
        return error;
    storage.segment_count++;
    return 0;
}

static int make_way_and_place(struct request *request)
{
    if (request->size > CHUNK_SIZE_MAX)
        return E2BIG;
    uint64_t start = storage_header()->size;
    if (request->size == RELEASABLE_CHUNK_SIZE)
        start = roundup(start, (uint64_t)getpagesize());
    const struct segment *last = &segments[storage.segment_count - 1];
    bool fits = start + sizeof(struct stored_chunk) + request->size <= last->offset + last->size;
    int error = fits ? pad_to(start) : add_segment();
    return error ? error : place(request);
}

static void *add(struct request request)
{
    request.size = roundup(request.size, sizeof(stored_word));
    masked_lock_take(&storage.lock);
    int error = storage.backend ? make_way_and_place(&request) : 0;
    if (error)
        storage.backend = NULL;
    masked_lock_release(&storage.lock);
    if (error)
        storage.on_failure(error, false);
    return request.inside;
}

void *storage_add(enum chunk_kind kind, uint32_t profile, size_t size)
{
    return add((struct request){.kind = kind, .profile = profile, .size = size});
}

void *storage_add_record(enum chunk_kind kind, uint32_t profile, const void *record, size_t size,
                         const char *const *strings)
{
    struct request request = {.kind = kind,
                              .profile = profile,
                              .size = size,
                              .record = record,
                              .record_size = size,
                              .strings = strings};
    for (; strings && *strings; strings++)
        request.size += strlen(*strings) + 1;
    return add(request);
}

void storage_release(void *inside)
{
    if (storage.opened_with && storage.opened_with->release)
        storage.opened_with->release((struct stored_chunk *)inside - 1);
}

void storage_make_room_ahead(void)
{
    masked_lock_take(&storage.lock);
    if (storage.backend && storage.backend->lengthen)
        storage.backend->lengthen(&segments[storage.segment_count - 1],
                                  MIN(storage.reserved + ROOM_AHEAD, file_size_limit()));
    masked_lock_release(&storage.lock);
}

void storage_save(void)
{
    if (storage.opened_with && storage.opened_with->save)
        storage.opened_with->save();
}

_Atomic int storage_pause_max_ms;

void storage_save_every(int pause_ms)
{
    if (atomic_exchange(&storage_pause_max_ms, pause_ms) != pause_ms)
        storage_save();
}

void storage_suspend(void)
{
    if (storage.opened_with && storage.opened_with->suspend)
        storage.opened_with->suspend();
}

void storage_resume(void)
{
    int error =
        storage.opened_with && storage.opened_with->resume ? storage.opened_with->resume() : 0;
    if (error)
        storage.on_failure(error, false);
}

void storage_abandon(void)
{
    for (size_t i = 0; i < storage.segment_count; i++)
        if (storage.opened_with->abandon)
            storage.opened_with->abandon(&segments[i]);
    storage = (struct storage){0};
}
