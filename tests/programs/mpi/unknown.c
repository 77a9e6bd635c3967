// With -DLIBRARY, an MPI of its own kind, whose handles are 64-bit numbers; else its user.
#include <stdio.h>

int MPI_Sendrecv(void *out, int count, long type, int to, int tag, void *in, int room, long in_type,
                 int from, int in_tag, long communicator, long *status)
#ifdef LIBRARY
{
    printf("%d %lx %d %d %d %lx %d %d %lx %s\n", count, type, to, tag, room, in_type, from, in_tag,
           communicator, status || out != in ? "changed" : "kept");
    return 7;
}
#else
    ;

int main(void)
{
    return MPI_Sendrecv(NULL, 1, 2L << 40, 3, 4, NULL, 5, 6L << 40, 7, 8, 9L << 40, NULL);
}
#endif
