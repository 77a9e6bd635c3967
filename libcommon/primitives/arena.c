// Signal-safe.
#include "libcommon/primitives/arena.h"

#include "libcommon/primitives/raw_syscall.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "libcommon/primitives/signal_safe.h"

enum { BLOCK_SIZE = 256 * 1024, LARGE_TABLE_SIZE = 16 * 1024, CACHE_LINE = 64 };
enum { PARTS_OF_LIMIT = 16, ALWAYS_ALLOWED = 4 << 20 };

static atomic_size_t taken;

static uint64_t limit_of(int resource)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    RAW_SYSCALL(prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

bool address_space_has_room(size_t size, unsigned parts)
{
    size_t wanted = (taken + size) * parts;
    return wanted <= ALWAYS_ALLOWED ||
           wanted <= MIN(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)) / PARTS_OF_LIMIT;
}

bool address_space_take(size_t size)
{
    bool has_room = address_space_has_room(size, 1);
    taken += has_room ? size : 0;
    return has_room;
}

static void *map(size_t size, int flags)
{
    if (!address_space_take(size))
        return NULL;
    long pages = RAW_SYSCALL(mmap, NULL, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    taken -= raw_failed(pages) ? size : 0;
    return raw_failed(pages) ? NULL : (void *)pages;
}

void *pages_map(size_t size)
{
    return map(size, 0);
}

void *pages_map_resident(size_t size)
{
    return map(size, MAP_POPULATE);
}

void pages_unmap(void *pages, size_t size)
{
    if (pages && RAW_SYSCALL(munmap, pages, size) == 0)
        taken -= size;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size_t skip = -(uintptr_t)arena->next % (size >= CACHE_LINE ? CACHE_LINE : 16);
    if (size > arena->left || skip > arena->left - size) {
        if (size > BLOCK_SIZE / 4)
            return pages_map(size);
        uint8_t *block = pages_map(BLOCK_SIZE);
        if (!block)
            return NULL;
        *arena = (struct arena){.next = block, .left = BLOCK_SIZE};
        skip = 0;
    }
    arena->next += skip + size;
    arena->left -= skip + size;
    return arena->next - size;
}

void *arena_allocate_table(struct arena *arena, size_t size)
{
    if (size >= LARGE_TABLE_SIZE)
        return pages_map_resident(size);
    void *table = arena_allocate(arena, size);
    return table ? memset(table, 0, size) : NULL; // A page that is read first faults twice.
}

void arena_retire_table(void *table, size_t size)
{
    if (size >= LARGE_TABLE_SIZE)
        pages_unmap(table, size);
}
