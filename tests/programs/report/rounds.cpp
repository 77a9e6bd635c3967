// A mutual recursion that writes in every round, through two instances of one template.
#include <fcntl.h>
#include <unistd.h>

static int sink;
static volatile long written;

template <class T> [[gnu::noinline]] void put(int count)
{
    T zero = 0;
    for (volatile int i = 0; i < count; i = i + 1)
        written = written + write(sink, &zero, sizeof zero);
}

[[gnu::noinline]] void odd(int rounds);

[[gnu::noinline]] void even(int rounds)
{
    put<char>(10);
    if (rounds)
        odd(rounds - 1);
    written = written + 1;
}

void odd(int rounds)
{
    put<short>(10);
    even(rounds - 1);
    written = written + 1;
}

int main()
{
    sink = open("/dev/null", O_WRONLY);
    even(40);
}
