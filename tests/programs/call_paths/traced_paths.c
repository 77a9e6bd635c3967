// Prints each traced sample of a measurement file as a line of ELF addresses, the innermost first.
#include "libcommon/formats/measurement/measurement.h"

#include <inttypes.h>
#include <stdio.h>

static void print_paths(const struct measured_event *events, size_t count, void *profile)
{
    const struct measured_node *nodes = ((struct measured_profile *)profile)->nodes;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t node = events[i].node; nodes[node].parent; node = nodes[node].parent)
            printf("%" PRIx64 " ", nodes[node].elf_addr);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    struct error err = {0};
    struct measurement *measurement = argc > 1 ? measurement_open(argv[1], &err) : NULL;
    if (!measurement)
        return 1;
    measurement_read_trace(measurement, 0, print_paths, &measurement->profiles[0]);
    measurement_close(measurement);
    return 0;
}
