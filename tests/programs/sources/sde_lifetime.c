// Usage: sde_lifetime groups|remove|shutdown
// Defines counters of every kind, counts 2000 steps, may remove two halfway, and runs on
// in two processes. libsde 7.0 crashes if it shuts down with a group.
#include "known.h"

#include <limits.h>
#include <sde_lib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MODE = PAPI_SDE_RO | PAPI_SDE_DELTA };

static long long ones, threes, passing, called;
static double halves;
static float quarters;
static void *recorder;

// Marks a counter that was removed: its callback must not be called again.
#define GONE LLONG_MIN

static long long read_counter(void *counter)
{
    CHECK(*(long long *)counter != GONE);
    return *(long long *)counter;
}

static void count(void)
{
    for (long long i = 0; i < 1000; i++) {
        spin_by_wall_clock(5e-5);
        ones++, threes += 3, passing += 2, halves += 0.5, quarters += 0.25F;
        called += called != GONE;
        CHECK(papi_sde_record(recorder, sizeof i, &i) == 0);
    }
}

static void form_groups(papi_handle_t library)
{
    CHECK(papi_sde_add_counter_to_group(library, "ones", "sum", PAPI_SDE_SUM) == 0);
    CHECK(papi_sde_add_counter_to_group(library, "threes", "sum", PAPI_SDE_SUM) == 0);
    CHECK(papi_sde_add_counter_to_group(library, "ones", "most", PAPI_SDE_MAX) == 0);
    CHECK(papi_sde_add_counter_to_group(library, "threes", "most", PAPI_SDE_MAX) == 0);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    papi_handle_t library = papi_sde_init("demo");
    papi_sde_register_counter(library, "passing", MODE, PAPI_SDE_long_long, &passing);
    papi_sde_register_counter(library, "ones", MODE, PAPI_SDE_long_long, &ones);
    papi_sde_register_counter_cb(library, "threes", MODE, PAPI_SDE_long_long, read_counter,
                                 &threes);
    papi_sde_register_counter_cb(library, "called", MODE, PAPI_SDE_long_long, read_counter,
                                 &called);
    papi_sde_register_counter(library, "halves", MODE, PAPI_SDE_double, &halves);
    papi_sde_register_counter(library, "quarters", MODE, PAPI_SDE_float, &quarters);
    papi_sde_create_recorder(library, "log", sizeof ones, papi_sde_compare_long_long, &recorder);
    if (strcmp(argv[1], "groups") == 0)
        form_groups(library);
    count();
    if (strcmp(argv[1], "remove") == 0) {
        CHECK(papi_sde_unregister_counter(library, "passing") == 0);
        CHECK(papi_sde_unregister_counter(library, "called") == 0);
        called = GONE;
    }
    count();
    if (strcmp(argv[1], "shutdown") == 0)
        CHECK(papi_sde_shutdown(library) == 0);
    int status = 0;
    if (fork() != 0)
        wait(&status);
    spin(0.03);
    return status != 0;
}
