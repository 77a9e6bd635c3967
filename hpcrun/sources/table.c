#include "hpcrun/sources/heap/heap.h"
#include "hpcrun/sources/io/io.h"
#include "hpcrun/sources/papi/papi.h"
#include "hpcrun/sources/perf/datacentric.h"
#include "hpcrun/sources/perf/perf.h"
#include "hpcrun/sources/timer/timer.h"
#include "hpcrun/state/source.h"

// clang-format off
const struct source *const source_table[SOURCE_COUNT] = {
    [SOURCE_TIMER] = &timer_source,
    [SOURCE_IO] = &io_source,
    [SOURCE_HEAP] = &heap_source,
    [SOURCE_DATACENTRIC] = &datacentric_source,
    [SOURCE_PERF] = &perf_source,
#ifdef HAVE_PAPI
    [SOURCE_PAPI] = &papi_source,
#endif
};
// clang-format on
