// Two threads fill one histogram. One of them works out its bin with the lock already taken.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { BINS = 64, CLUSTERS = 40, TERMS = 400000 };

static pthread_mutex_t histogram_lock = PTHREAD_MUTEX_INITIALIZER;
static long histogram[BINS];
static _Atomic int clusters_done;

static void add_cluster(int cluster)
{
    pthread_mutex_lock(&histogram_lock);
    double energy = 0;
    for (int i = 1; i < TERMS; i++)
        energy += fabs(sin(cluster + i));
    histogram[(long)energy % BINS]++;
    pthread_mutex_unlock(&histogram_lock);
}

static void add_hit(int hit)
{
    pthread_mutex_lock(&histogram_lock);
    histogram[hit % BINS]++;
    pthread_mutex_unlock(&histogram_lock);
}

static void *read_detector(void *unused)
{
    for (int hit = 0; clusters_done < CLUSTERS; hit++) {
        add_hit(hit);
        usleep(100);
    }
    return unused;
}

int main(void)
{
    pthread_t detector;
    pthread_create(&detector, NULL, read_detector, NULL);
    for (; clusters_done < CLUSTERS; clusters_done++)
        add_cluster(clusters_done);
    pthread_join(detector, NULL);
    printf("the first bin has %ld\n", histogram[0]);
    return 0;
}
