#include "hpcstruct-lite/common/tasks.h"

#include <omp.h>
#include <stdatomic.h>

static void take_indices(atomic_size_t *next, size_t count, task_fn *work, void *context)
{
    for (size_t index; (index = (*next)++) < count;)
        work(index, context);
}

// One task for each thread, and not for each index: OpenMP starts tasks in any order, and libgomp
// runs them all on one thread when there are many.
void tasks_run(size_t count, task_fn *work, void *context)
{
    atomic_size_t next = 0;
    if (count <= 1) {
        take_indices(&next, count, work, context);
    } else if (omp_get_level() == 0) {
#pragma omp parallel
        take_indices(&next, count, work, context);
    } else {
        size_t threads = omp_get_num_threads();
#pragma omp taskloop shared(next) grainsize(1)
        for (size_t thread = 0; thread < threads; thread++)
            take_indices(&next, count, work, context);
    }
}
