// Tree nodes that stand for something other than code. Their module is MODULE_PLACEHOLDER and their
// address is eight letters, as in HPCToolkit's measurements, so one table names the nodes of both.
#pragma once

#include <stdint.h>

enum { MODULE_PLACEHOLDER = 0 };

#define PLACEHOLDER(a, b, c, d, e, f, g, h)                                                        \
    ((uint64_t)(a) << 56 | (uint64_t)(b) << 48 | (uint64_t)(c) << 40 | (uint64_t)(d) << 32 |       \
     (uint64_t)(e) << 24 | (uint64_t)(f) << 16 | (uint64_t)(g) << 8 | (uint64_t)(h))

#define PLACEHOLDER_TOP PLACEHOLDER('^', 'P', 'r', 'i', 'm', 'a', 'r', 'y')

// Directly below the top.
#define PLACEHOLDER_MAIN_ROOT PLACEHOLDER('|', ' ', 'M', 'a', 'i', 'n', ' ', ' ')
#define PLACEHOLDER_THREAD_ROOT PLACEHOLDER('|', ' ', 'T', 'h', 'r', 'e', 'a', 'd')
#define PLACEHOLDER_PARTIAL_ROOT PLACEHOLDER('^', 'P', 'a', 'r', 't', 'i', 'a', 'l')
#define PLACEHOLDER_NO_ACTIVITY PLACEHOLDER('N', 'o', 'A', 'c', 't', 'v', 't', 'y') // traces only
#define PLACEHOLDER_NO_THREAD PLACEHOLDER('N', 'o', 'T', 'h', 'r', 'e', 'a', 'd')   // traces only
#define PLACEHOLDER_OMP_IDLE PLACEHOLDER('O', 'M', 'P', ' ', 'I', 'd', 'l', 'e')
#define PLACEHOLDER_DATACENTRIC PLACEHOLDER('D', 'a', 't', 'a', 'C', 't', 'r', 'c')

// Within a call path.
#define PLACEHOLDER_OMP_BARRIER PLACEHOLDER('O', 'M', 'P', 'B', 'a', 'r', 'r', 'W')
#define PLACEHOLDER_OMP_TASK_WAIT PLACEHOLDER('O', 'M', 'P', 'T', 'a', 's', 'k', 'W')
#define PLACEHOLDER_OMP_MUTEX PLACEHOLDER('O', 'M', 'P', 'M', 't', 'e', 'x', 'W')
#define PLACEHOLDER_GIL_WAIT PLACEHOLDER('G', 'I', 'L', ' ', 'W', 'a', 'i', 't')
#define PLACEHOLDER_GPU_KERNEL PLACEHOLDER('G', 'P', 'U', 'K', 'e', 'r', 'n', 'l')
#define PLACEHOLDER_GPU_COPY PLACEHOLDER('G', 'P', 'U', 'C', 'p', '?', '2', '?')
#define PLACEHOLDER_GPU_COPY_IN PLACEHOLDER('G', 'P', 'U', 'C', 'p', 'H', '2', 'D')
#define PLACEHOLDER_GPU_COPY_OUT PLACEHOLDER('G', 'P', 'U', 'C', 'p', 'D', '2', 'H')
#define PLACEHOLDER_GPU_MEMSET PLACEHOLDER('G', 'P', 'U', 'M', 'e', 'm', 's', 't')
#define PLACEHOLDER_GPU_SYNC PLACEHOLDER('G', 'P', 'U', ' ', 'S', 'y', 'n', 'c')
#define PLACEHOLDER_MPI_COUNTING PLACEHOLDER('M', 'P', 'I', 'C', 'o', 'u', 'n', 't')
#define PLACEHOLDER_NO_MODULE PLACEHOLDER('*', 'U', 'n', 'n', 'o', 'r', 'm', ' ')

// Below the data-centric node, a sample's path is one of:
//   HEAP > allocation path > ACCESS > access path
//   STATIC > (module, address of the variable) > ACCESS > access path
//   UNKNOWN_DATA > ACCESS > access path
#define PLACEHOLDER_HEAP PLACEHOLDER('D', 'a', 't', 'a', 'H', 'e', 'a', 'p')
#define PLACEHOLDER_STATIC PLACEHOLDER('D', 'a', 't', 'a', 'S', 't', 'a', 't')
#define PLACEHOLDER_UNKNOWN_DATA PLACEHOLDER('D', 'a', 't', 'a', 'U', 'n', 'k', 'n')
#define PLACEHOLDER_ACCESS PLACEHOLDER('D', 'a', 't', 'a', 'A', 'c', 'c', 's')
