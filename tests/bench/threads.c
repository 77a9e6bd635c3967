// Creates and joins threads that do nothing.
//
//   threads COUNT [AT_ONCE]
#include <pthread.h>
#include <stdlib.h>

static void *do_nothing(void *argument)
{
    return argument;
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 0, at_once = argc > 2 ? atoi(argv[2]) : 1;
    pthread_t threads[at_once];
    for (int done = 0; done < count; done += at_once) {
        for (int i = 0; i < at_once; i++)
            if (pthread_create(&threads[i], NULL, do_nothing, NULL) != 0)
                return 1;
        for (int i = 0; i < at_once; i++)
            pthread_join(threads[i], NULL);
    }
    return 0;
}
