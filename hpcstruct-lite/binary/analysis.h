// Recovers the structure of one binary. Inside an OpenMP team the work is shared as tasks; the
// result does not depend on the number of threads.
#pragma once

#include "hpcstruct-lite/loop_facts/collector.h"
#include "libcommon/formats/structure/structure.h"

#include <glib.h>
#include <stdio.h>

// How far each analysis moves the progress bar.
enum { ANALYSIS_PROGRESS = 1 << 20 };

// Writes the structure of the functions that hold `elf_addrs` (of uint64_t, ascending), or with
// NULL of all. Returns why some debug information was unreadable, or NULL; free
// that with g_free. `collector` may be NULL. Split DWARF files narrow `audience`.
char *analysis_run(const struct binary *binary, const struct structure_header *header,
                   const GArray *elf_addrs, struct loop_collector *collector, FILE *stream,
                   struct audience *audience);

// A measure of the work at the start of an analysis that threads cannot share. It serves to order
// binaries.
uint64_t analysis_delay(const struct binary *binary);
