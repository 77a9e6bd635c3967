#include "hpcstruct-lite/tasks.h"

#include <omp.h>

struct queue {
    task_fn *work;
    void *context;
    size_t count;
    _Atomic size_t next;
};

static void drain(struct queue *queue)
{
    for (size_t index; (index = queue->next++) < queue->count;)
        queue->work(index, queue->context);
}

void tasks_run(size_t count, task_fn *work, void *context)
{
    struct queue queue = {work, context, count, 0};
    // One task for each thread: given more than it likes to queue, libgomp runs them all here.
    for (size_t helper = 1; helper < count && helper < (size_t)omp_get_num_threads(); helper++) {
#pragma omp task shared(queue)
        drain(&queue);
    }
    drain(&queue);
#pragma omp taskwait
}
