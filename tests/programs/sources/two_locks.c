// Two teams of threads, of which each takes turns with a mutex of its own.
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t apples = PTHREAD_MUTEX_INITIALIZER, pears = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t round_begins;

static void *take_turns(void *mutex)
{
    for (int round = 0; round < 4; round++) {
        pthread_barrier_wait(&round_begins);
        pthread_mutex_lock(mutex);
        usleep(50000);
        pthread_mutex_unlock(mutex);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[5];
    pthread_barrier_init(&round_begins, NULL, 6);
    for (int i = 0; i < 5; i++)
        pthread_create(&threads[i], NULL, take_turns, i % 2 ? &apples : &pears);
    take_turns(&apples);
    for (int i = 0; i < 5; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
