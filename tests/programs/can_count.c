// Succeeds if the kernel lets this user sample a kind of perf event.
//
//   can_count software|kernel|hardware
#include <linux/perf_event.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long open_event(unsigned type, unsigned config, bool in_kernel, long leader)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = type,
                                   .config = config,
                                   .sample_period = 1000000,
                                   .disabled = leader < 0,
                                   .exclude_kernel = !in_kernel,
                                   .exclude_hv = true};
    return syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    if (strcmp(argv[1], "hardware") != 0)
        return open_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS,
                          strcmp(argv[1], "kernel") == 0, -1) < 0;
    long cycles = open_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, false, -1);
    return cycles < 0 ||
           open_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, false, cycles) < 0;
}
