// Under `hpcrun -r -e IO`, a tree with exact costs that is 12,000 calls deep in one place, and has
// 1,024 cheap functions side by side in another.
#include <fcntl.h>
#include <unistd.h>

#define FOUR(make, name) make(name##0) make(name##1) make(name##2) make(name##3)
#define SIXTEEN(make, name)                                                                        \
    FOUR(make, name##0) FOUR(make, name##1) FOUR(make, name##2) FOUR(make, name##3)
#define SIXTY_FOUR(make, name)                                                                     \
    SIXTEEN(make, name##0) SIXTEEN(make, name##1) SIXTEEN(make, name##2) SIXTEEN(make, name##3)
#define QUARTER(make, name)                                                                        \
    SIXTY_FOUR(make, name##0)                                                                      \
    SIXTY_FOUR(make, name##1) SIXTY_FOUR(make, name##2) SIXTY_FOUR(make, name##3)
#define ALL(make) QUARTER(make, a) QUARTER(make, b) QUARTER(make, c) QUARTER(make, d)

#define DEFINE(name)                                                                               \
    static void name(void)                                                                         \
    {                                                                                              \
        written += write(sink, bytes, 1);                                                          \
    }
#define CALL(name) name();

static char bytes[100000];
static int sink;
static long written;

ALL(DEFINE)

static void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    else
        written += write(sink, bytes, sizeof bytes);
}

int main(void)
{
    sink = open("/dev/null", O_WRONLY);
    ALL(CALL)
    descend(12000);
    return written != sizeof bytes + 1024;
}
