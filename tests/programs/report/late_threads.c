// The fourth argument says who takes the steps: "openmp", "threads" or "processes".
#include "late.h"

#include <omp.h>
#include <sys/mman.h>

static pthread_barrier_t *barrier;

static void meet_in_openmp(void)
{
#pragma omp barrier
}

static void meet(void)
{
    pthread_barrier_wait(barrier);
}

static void *run(void *member)
{
    take_steps(arguments, member != NULL, 2, meet);
    return NULL;
}

static void start_process(void *member)
{
    if (fork() == 0)
        exit(run(member) != NULL);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 5);
    arguments = argv;
    barrier =
        mmap(NULL, sizeof *barrier, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_barrierattr_t shared;
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(barrier, &shared, 2);
    if (strcmp(argv[4], "openmp") == 0) {
#pragma omp parallel num_threads(2)
        take_steps(argv, omp_get_thread_num(), 2, meet_in_openmp);
    } else if (strcmp(argv[4], "threads") == 0) {
        pthread_t other = start_thread(run);
        run(barrier);
        pthread_join(other, NULL);
    } else {
        start_process(NULL);
        start_process(barrier);
        while (wait(NULL) > 0)
            ;
    }
    return 0;
}
