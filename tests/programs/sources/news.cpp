// Each by_* function allocates 4096 bytes twice and frees them once. Also builds as a plug-in.
#include "known.h"

#include <cstdint>
#include <new>

namespace
{
struct plain {
    char bytes[4096];
};
struct alignas(256) wide {
    char bytes[4096];
};
void *volatile kept;

template <typename T> T *keep(T *block)
{
    CHECK(reinterpret_cast<std::uintptr_t>(block) % alignof(T) == 0);
    kept = block;
    return block;
}
} // namespace

#define EACH_FORM(DO)                                                                              \
    DO(by_new, new plain, delete)                                                                  \
    DO(by_array, new char[4096], delete[])                                                         \
    DO(by_nothrow, new (std::nothrow) plain, delete)                                               \
    DO(by_aligned, new wide, delete)                                                               \
    DO(by_aligned_array, new wide[1], delete[])                                                    \
    DO(by_aligned_nothrow, new (std::nothrow) wide, delete)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE(name, allocate, release)                                                            \
    extern "C" KEPT void name()                                                                    \
    {                                                                                              \
        release keep(allocate);                                                                    \
        keep(allocate);                                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)
EACH_FORM(DEFINE)

extern "C" int run_news()
{
#define CALL(name, allocate, release) name();
    EACH_FORM(CALL)
    volatile std::size_t huge = PTRDIFF_MAX / 2;
    CHECK(!keep(new (std::nothrow) char[huge]));
    try {
        keep(new char[huge]);
    } catch (const std::bad_alloc &) {
        return 0;
    }
    return 1;
}

int main()
{
    puts("The buffer for this is no leak.");
    return run_news();
}
