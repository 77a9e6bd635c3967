// A preload that has the main thread signalled as hpcrun would, and does nothing in the handler: at
// every page fault, or with -DPAPI_EVENT=NAME and -DPERIOD=N at that event's overflows.
#include <signal.h>
#include <stdlib.h>

#ifdef PAPI_EVENT

#include <papi.h>

static void ignore(int set, void *address, long long counters, void *context)
{
    (void)set, (void)address, (void)counters, (void)context;
}

__attribute__((constructor)) static void start(void)
{
    int set = PAPI_NULL, code;
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&set) ||
        PAPI_event_name_to_code(PAPI_EVENT, &code) || PAPI_add_event(set, code) ||
        PAPI_overflow(set, code, PERIOD, 0, ignore) || PAPI_start(set))
        abort();
}

#else

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static void ignore(int number)
{
    (void)number;
}

__attribute__((constructor)) static void start(void)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_PAGE_FAULTS,
                                   .sample_period = 1,
                                   .exclude_kernel = 1,
                                   .sigtrap = 1,
                                   .remove_on_exec = 1};
    signal(SIGTRAP, ignore);
    if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0)
        abort();
}

#endif
