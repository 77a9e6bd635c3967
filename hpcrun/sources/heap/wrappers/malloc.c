// Follows C's allocator, whichever library provides it. Blocks keep their size and place.
#include "hpcrun/sources/heap/wrappers/track.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

THREAD_LOCAL unsigned allocations_seen;

// Before glibc 2.34, dlsym calls calloc, and copes if that fails.
static THREAD_LOCAL volatile bool finding_calloc;

static void (*real_free(void))(void *)
{
    return NEXT(free);
}

#define ALLOCATOR(name, parameters, arguments)                                                     \
    WRAPPER(void *, name, parameters)                                                              \
    {                                                                                              \
        return track(CALL_NEXT(name, arguments), size);                                            \
    }

ALLOCATOR(valloc, (size_t size), (size))
ALLOCATOR(pvalloc, (size_t size), (size))
ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size))
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

WRAPPER(void *, malloc, (size_t size))
{
    real_free(); // The first free may come from within dlsym, and could not look itself up there.
    return track(NEXT(malloc)(size), size);
}

WRAPPER(void *, calloc, (size_t count, size_t size))
{
    if (finding_calloc)
        return NULL;
    finding_calloc = true;
    __typeof__(calloc) *real = NEXT(calloc);
    finding_calloc = false;
    return track(real(count, size), count * size);
}

WRAPPER(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    int error = NEXT(posix_memalign)(block, alignment, size);
    if (!error)
        track(*block, size);
    return error;
}

WRAPPER(void *, realloc, (void *block, size_t size))
{
    return track(hpcrun_heap_resize(NEXT(realloc), block, size), size);
}

WRAPPER(void *, reallocarray, (void *block, size_t count, size_t size))
{
    if (__builtin_mul_overflow(count, size, &size)) {
        errno = ENOMEM;
        return NULL;
    }
    return track(hpcrun_heap_resize(NEXT(realloc), block, size), size);
}

WRAPPER(void, free, (void *block))
{
    hpcrun_heap_freeing(block);
    real_free()(block);
}
