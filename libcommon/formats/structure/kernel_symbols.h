// The kernel's function names, as a measurement directory saves them: a copy of /proc/kallsyms,
// plain or compressed with xz. Kernel frames belong to a module that is named after that file.
#pragma once

#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/structure/structure.h"

// A kernel module's path is this and a name for the kernel, relative to the measurement directory.
#define KERNEL_SYMBOLS_PREFIX "kernel_symbols/vmlinux."

bool module_is_kernel(const struct measured_module *module);

// The functions that hold `addresses`, which ascend. Their file is "", and they are named
// "name [vmlinux]" or "name [module] [vmlinux]".
struct structure *kernel_symbols_load(const char *path, const uint64_t *addresses, size_t count,
                                      struct error *err);
