// Three compilation units, chosen by a macro. The program writes three bytes from a cold part.
#include <fcntl.h>
#include <unistd.h>

struct sink {
    int fd;
    volatile long written;
};

void emit(struct sink *sink, int count), never_called(struct sink *sink);

static inline __attribute__((always_inline, unused)) void put(struct sink *sink)
{
    sink->written += write(sink->fd, "x", 1);
}

#if defined UNUSED
__attribute__((used)) void never_called(struct sink *sink)
{
    put(sink);
}
#elif defined CALLEE
static __attribute__((cold, noinline)) void note(struct sink *sink)
{
    sink->written++;
}

__attribute__((noinline)) void emit(struct sink *sink, int count)
{
    if (sink->written == 0) {
        note(sink);
        for (int i = 0; i < count; i++)
            put(sink);
    }
    sink->written++;
}
#else
int main(int argc, char **argv)
{
    (void)argv;
    struct sink sink = {open("/dev/null", O_WRONLY), 0};
    emit(&sink, argc + 2);
    return sink.written == 0;
}
#endif
