// Follows the memory that a program maps for itself, past its allocator.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/heap/heap.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LEAST_SIZE = 128 * 1024 }; // from which glibc's malloc maps a block

static enum mapping_kind kind_of(size_t size, int protection, int flags)
{
    if (size < LEAST_SIZE || !(protection & PROT_WRITE) || !(flags & MAP_ANONYMOUS))
        return MAPPING_NONE;
    return flags & MAP_NORESERVE ? MAPPING_RESERVED : MAPPING_WHOLE;
}

#define MAP(name)                                                                                  \
    WRAPPER(void *, name, (void *at, size_t size, int protection, int flags, int fd, off_t from))  \
    {                                                                                              \
        void *start = NEXT(name)(at, size, protection, flags, fd, from);                           \
        if (start != MAP_FAILED && flags & MAP_FIXED)                                              \
            hpcrun_heap_unmapping(start, size);                                                    \
        enum mapping_kind kind = kind_of(size, protection, flags);                                 \
        if (start != MAP_FAILED && kind)                                                           \
            hpcrun_heap_mapped(start, size, kind, __builtin_return_address(0), NEXT(malloc));      \
        return start;                                                                              \
    }
MAP(mmap)
MAP(mmap64)

WRAPPER(int, munmap, (void *start, size_t size))
{
    hpcrun_heap_unmapping(start, size);
    return NEXT(munmap)(start, size);
}

WRAPPER(void *, mremap, (void *old, size_t old_size, size_t size, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    void *at = flags & ~MREMAP_MAYMOVE ? va_arg(rest, void *) : NULL;
    va_end(rest);
    enum mapping_kind kind = hpcrun_heap_unmapping(old, old_size);
    void *start = NEXT(mremap)(old, old_size, size, flags, at);
    bool has_moved = start != MAP_FAILED;
    if (has_moved && flags & MREMAP_FIXED)
        hpcrun_heap_unmapping(start, size);
    if (kind)
        hpcrun_heap_mapped(has_moved ? start : old, has_moved ? size : old_size, kind,
                           __builtin_return_address(0), NEXT(malloc));
    return start;
}
