// Counts its own page faults with PAPI.
#include "known.h"

#include <papi.h>

int main(void)
{
    int set = PAPI_NULL;
    long long faults = 0;
    CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    CHECK(PAPI_add_named_event(set, "perf::PAGE-FAULTS") == PAPI_OK);
    CHECK(PAPI_start(set) == PAPI_OK);
    volatile char *page = calloc(1 << 20, 1);
    page[1 << 19] = 1;
    CHECK(PAPI_stop(set, &faults) == PAPI_OK && faults > 0);
    PAPI_shutdown();
    return 0;
}
