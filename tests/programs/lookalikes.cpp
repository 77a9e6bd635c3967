// Leaks known amounts from code that is easily confused: two instances of a template, and two files
// of one name. It also writes a file, and starts a thread that does nothing.
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static void *volatile kept;

namespace simulation
{
template <typename Real> struct Allocator {
};

template <typename Real, typename Storage = Allocator<Real>> struct Field {
    __attribute__((noinline)) void smooth(size_t cells)
    {
        kept = malloc(cells * sizeof(Real));
    }
};
} // namespace simulation

void from_left(), from_right();

static void *rest(void *)
{
    return nullptr;
}

int main()
{
    volatile size_t cells = 1 << 20;
    simulation::Field<double>().smooth(cells);
    simulation::Field<float>().smooth(cells);
    from_left();
    from_right();
    int file = open("written.txt", O_WRONLY | O_CREAT, 0600);
    bool is_written = write(file, "text", 4) == 4;
    pthread_t thread;
    pthread_create(&thread, nullptr, rest, nullptr);
    pthread_join(thread, nullptr);
    return !is_written;
}

#line 1 "left/util.h"
__attribute__((noinline)) void from_left()
{
    kept = malloc(2 << 20);
}

#line 1 "right/util.h"
__attribute__((noinline)) void from_right()
{
    kept = malloc(1 << 20);
}
