#include "hpcstruct-lite/tasks.h"

#include <omp.h>

void tasks_run(size_t count, void (*work)(size_t index, void *context), void *context)
{
    // One task for each thread: given more than it likes to queue, libgomp runs them all here.
    size_t threads = omp_get_num_threads(), next = 0;
#pragma omp taskloop grainsize(1) shared(next)
    for (size_t worker = 0; worker < (count < threads ? count : threads); worker++)
        for (size_t index; (index = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < count;)
            work(index, context);
}
