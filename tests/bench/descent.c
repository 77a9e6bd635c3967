// Makes one call path of any depth, and writes a byte at 100 places along it: `hpcrun -r -e IO`.
//
//   descent DEPTH
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int sink, stride;
static volatile long written;

__attribute__((noinline)) static void descend(int depth)
{
    if (depth % stride == 0)
        written += write(sink, "", 1);
    if (depth > 1)
        descend(depth - 1);
    written++;
}

int main(int argc, char **argv)
{
    int depth = argc > 1 ? atoi(argv[1]) : 0;
    stride = depth / 100 + 1;
    sink = open("/dev/null", O_WRONLY);
    descend(depth);
    return 0;
}
