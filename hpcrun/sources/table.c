#include "hpcrun/sources/source.h"
#include "hpcrun/sources/timer.h"

const struct source *const source_table[SOURCE_COUNT] = {
    [SOURCE_TIMER] = &timer_source,
};
