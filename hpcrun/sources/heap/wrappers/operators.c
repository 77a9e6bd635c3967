// Follows C++'s new and delete. The C++ library's own go through malloc, but those of allocators
// such as jemalloc and tcmalloc do not.
#include "hpcrun/sources/heap/wrappers/track.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/param.h>

// Every form has at most three arguments, all passed as integers.
typedef void *new_function(size_t size, uintptr_t second, uintptr_t third);
typedef void delete_function(void *block, uintptr_t second, uintptr_t third);

// The mangled name, and whether the second argument is an alignment.
#define EACH_NEW(DO)                                                                               \
    DO(_Znwm, false)                                                                               \
    DO(_Znam, false)                                                                               \
    DO(_ZnwmRKSt9nothrow_t, false)                                                                 \
    DO(_ZnamRKSt9nothrow_t, false)                                                                 \
    DO(_ZnwmSt11align_val_t, true)                                                                 \
    DO(_ZnamSt11align_val_t, true)                                                                 \
    DO(_ZnwmSt11align_val_tRKSt9nothrow_t, true)                                                   \
    DO(_ZnamSt11align_val_tRKSt9nothrow_t, true)
#define BOTH_DELETES(DO, arguments) DO(_Zdl##arguments) DO(_Zda##arguments)
#define EACH_DELETE(DO)                                                                            \
    BOTH_DELETES(DO, Pv)                                                                           \
    BOTH_DELETES(DO, Pvm)                                                                          \
    BOTH_DELETES(DO, PvRKSt9nothrow_t)                                                             \
    BOTH_DELETES(DO, PvSt11align_val_t)                                                            \
    BOTH_DELETES(DO, PvmSt11align_val_t)                                                           \
    BOTH_DELETES(DO, PvSt11align_val_tRKSt9nothrow_t)

// All NULL in a C program, whose plug-ins may still bring a C++ library that only they can see.
static struct {
#define DECLARE(name, ...) void *name;
    EACH_NEW(DECLARE)
    EACH_DELETE(DECLARE)
#undef DECLARE
    bool found, bypass_malloc;
} real;

static const void *library_of(const void *address)
{
    Dl_info place;
    return dladdr(address, &place) ? place.dli_fbase : NULL;
}

__attribute__((constructor)) static void find_operators(void)
{
    if (real.found)
        return;
    struct thread *thread = hpcrun_enter();
#define FIND(name, ...) real.name = dlsym(RTLD_NEXT, #name);
    EACH_NEW(FIND)
    EACH_DELETE(FIND)
#undef FIND
    real.bypass_malloc = real._Znwm && library_of(real._Znwm) == library_of(NEXT(malloc));
    real.found = true;
    while (dlerror())
        continue;
    sample_leave(thread);
}

// Out of memory, only the caller's own C++ library can run its new-handler and throw.
static void *fail_like_the_callers(const char *name, const void *return_address, size_t size,
                                   uintptr_t second, uintptr_t third)
{
    // One form may jump to another, which then has us for its caller.
    static THREAD_LOCAL void *callers_library;
    Dl_info place;
    if (dladdr(return_address, &place) && place.dli_fbase != library_of(&real))
        callers_library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    new_function *theirs = callers_library ? dlsym(callers_library, name) : NULL;
    if (!theirs || library_of(theirs) == library_of(&real))
        theirs = dlsym(RTLD_NEXT, name);
    if (!theirs)
        abort();
    return theirs(size, second, third);
}

static void *allocate(size_t size, size_t alignment)
{
    void *block = NULL;
    if (!alignment)
        return NEXT(malloc)(MAX(size, 1));
    return NEXT(posix_memalign)(&block, MAX(alignment, sizeof block), MAX(size, 1)) ? NULL : block;
}

#define NEW(name, is_aligned)                                                                      \
    WRAPPER(void *, name, (size_t size, uintptr_t second, uintptr_t third))                        \
    {                                                                                              \
        find_operators();                                                                          \
        new_function *next = real.name;                                                            \
        unsigned seen = allocations_seen;                                                          \
        void *block = next ? next(size, second, third) : allocate(size, (is_aligned)*second);      \
        if (!next && !block)                                                                       \
            return fail_like_the_callers(#name, __builtin_return_address(0), size, second, third); \
        bool is_unseen = !next || (real.bypass_malloc && seen == allocations_seen);                \
        return is_unseen ? track(block, size) : block;                                             \
    }
EACH_NEW(NEW)

#define DELETE(name)                                                                               \
    WRAPPER(void, name, (void *block, uintptr_t second, uintptr_t third))                          \
    {                                                                                              \
        find_operators();                                                                          \
        delete_function *next = real.name;                                                         \
        if (!next || real.bypass_malloc)                                                           \
            hpcrun_heap_freeing(block);                                                            \
        next ? next(block, second, third) : NEXT(free)(block);                                     \
    }
EACH_DELETE(DELETE)
