// Recovers the structure of one binary. Inside an OpenMP team the work is shared as tasks; the
// result does not depend on the number of threads.
#pragma once

#include "libcommon/binary/binary.h"
#include "libcommon/structure/structure.h"

// How far each analysis moves the progress bar.
enum { ANALYSIS_PROGRESS = 1 << 20 };

// The structure of the functions that hold `elf_addrs` (of uint64_t, ascending), or with NULL of
// all, filed under `path`. It is ready to be written. If some debug information was unreadable,
// `*trouble` says why; free it with g_free.
struct structure *analysis_run(const struct binary *binary, const char *path,
                               const GArray *elf_addrs, char **trouble);
