// Two threads take two locks in opposite orders.
#include "tests/programs/life/scenario.h"

static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_barrier_t both_hold_one;

WORKER(prepare)

static void *take_both(void *is_first)
{
    pthread_mutex_lock(&locks[is_first != NULL]);
    pthread_barrier_wait(&both_hold_one);
    prepare(50);
    pthread_mutex_lock(&locks[is_first == NULL]);
    return NULL;
}

int main(void)
{
    pthread_barrier_init(&both_hold_one, NULL, 2);
    start_thread(take_both);
    return take_both(locks) != NULL;
}
