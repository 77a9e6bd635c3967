// OpenMP programs for two threads. All work is in the functions that say so.
#include "work.h"

#include <omp.h>

FRAME void parallel_work(double ms)
{
    spin(ms);
}

FRAME void serial_work(double ms)
{
    spin(ms);
}

FRAME void task_work(double ms)
{
    spin(ms);
}

FRAME void region(double ms)
{
#pragma omp parallel num_threads(2)
    parallel_work(ms);
}

FRAME void small(void)
{
    region(45);
}

FRAME void large(void)
{
    region(105);
}

FRAME void two_callers(void)
{
    for (int i = 0; i < 2; i++) {
        small();
        large();
    }
}

FRAME void idling(void)
{
    region(5);
    serial_work(150);
}

FRAME void uneven_region(void)
{
#pragma omp parallel num_threads(2)
    parallel_work(omp_get_thread_num() ? 1 : 150);
}

FRAME void uneven_phase(void)
{
#pragma omp parallel num_threads(2)
    {
        parallel_work(omp_get_thread_num() ? 150 : 1);
#pragma omp barrier
        parallel_work(1);
    }
}

FRAME void tasks(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single nowait
    for (int i = 0; i < 50; i++) {
#pragma omp task
        task_work(10);
    }
}

FRAME void in_turn(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
#pragma omp critical
        parallel_work(80);
    }
}

FRAME void locked(void)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
        omp_set_lock(&lock);
        parallel_work(80);
        omp_unset_lock(&lock);
    }
}

// The worker goes for the task only once it exists: a runtime may miss one that is falling asleep.
FRAME void awaiting_task(void)
{
    static _Atomic int is_made, has_started;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
        while (!is_made)
            ;
    } else {
#pragma omp task
        {
            has_started = 1;
            task_work(150);
        }
        for (is_made = 1; !has_started;)
            ;
#pragma omp taskwait
    }
}

// The thread that makes the two tasks takes one, and the other thread's lasts longer.
FRAME void awaiting_taskloop(void)
{
    static _Atomic int started;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
        while (!started)
            ;
    } else {
#pragma omp taskloop num_tasks(2)
        for (int i = 0; i < 2; i++) {
            for (started++; started < 2;)
                ;
            task_work(omp_get_thread_num() ? 150 : 1);
        }
    }
}

// The second iteration skips its ordered section, and waits for its turn all the same.
FRAME void awaiting_order(void)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
        if (i == 0) {
#pragma omp ordered
            parallel_work(150);
        }
    }
}

FRAME void awaiting_sink(void)
{
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered depend(sink : i - 1)
        parallel_work(i ? 1 : 150);
#pragma omp ordered depend(source)
    }
}

FRAME void copying_out(void)
{
#pragma omp parallel num_threads(2)
    {
        double ms;
#pragma omp single copyprivate(ms)
        serial_work(ms = 150);
        parallel_work(ms / 150);
    }
}

FRAME void nested(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    region(50);
}

// Each construct opens its region, or waits, through another function of GCC's runtime.
FRAME void constructs(void)
{
    static _Atomic long sum;
#pragma omp parallel for schedule(dynamic, 3) num_threads(2)
    for (long i = 5; i < 100; i += 7)
        sum += i;
#pragma omp parallel for schedule(monotonic : guided, 2) num_threads(2)
    for (long i = 0; i < 100; i++)
        sum += 2 * i;
#pragma omp parallel for schedule(runtime) num_threads(2)
    for (long i = 100; i > 0; i--)
        sum += 3 * i;
#pragma omp parallel sections num_threads(2)
    {
        sum += 1000;
#pragma omp section
        sum += 2000;
    }
#pragma omp parallel num_threads(2)
    {
#pragma omp for ordered schedule(dynamic, 2)
        for (size_t i = 0; i < strlen(arguments[1]); i++)
#pragma omp ordered
            sum = 2 * sum + (long)i;
#pragma omp single
#pragma omp taskloop grainsize(4) priority(1)
        for (long i = 3; i < 100; i += 5)
            sum += i * i;
    }
    long reduced = 0;
#pragma omp parallel reduction(task, + : reduced) num_threads(2)
#pragma omp task in_reduction(+ : reduced)
    reduced += 21;
    printf("%ld %ld\n", (long)sum, reduced);
}

// As a plug-in, with a runtime of its own.
FRAME void run(double ms)
{
    region(ms);
}

PLAY(SCENARIO(two_callers), SCENARIO(idling), SCENARIO(uneven_region), SCENARIO(uneven_phase),
     SCENARIO(tasks), SCENARIO(in_turn), SCENARIO(locked), SCENARIO(awaiting_task),
     SCENARIO(copying_out), SCENARIO(awaiting_taskloop), SCENARIO(awaiting_order),
     SCENARIO(awaiting_sink), SCENARIO(nested), SCENARIO(constructs))
